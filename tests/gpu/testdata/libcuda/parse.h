// Reads the PTX that NVRTC writes. Every operand, be it a constant, a parameter or a variable's address,
// becomes a register.
#pragma once

#include <algorithm>
#include <cctype>
#include <vector>

#include "memory.h"

constexpr int most_threads = 256;

struct Group;
struct Instruction;
using Threads = std::vector<uint8_t>;
using Step = void (*)(Group &, const Instruction &, const Threads &);

struct Instruction {
	enum Flow { next, branch, barrier, call, leave } flow = next;
	std::vector<std::string> words; // the opcode, cut at its dots
	std::vector<int> operands;      // vectors and addresses flattened
	int64_t displacement = 0;
	int guard = -1;
	bool negated = false, vector_first = false;
	std::string target;
	int line = 0, target_index = 0;
	Step step = nullptr;

	bool has(const char *word) const { return std::find(words.begin(), words.end(), word) != words.end(); }
};

struct Function {
	enum Special { thread_index, group_index, carry, specials };
	std::string name;
	bool entry = false;
	int max_threads = 0, result = -1, registers = specials;
	u64 shared_bytes = 0, local_bytes = 0;
	std::vector<int> params, locals; // the latter hold addresses in local memory
	std::map<int, u64> constants;
	std::vector<Instruction> code;
	std::vector<u64> values; // of each register in each thread, once it has run
};

class Parser {
public:
	Parser(const char *text, Memory &memory) : at(text), memory(memory) { advance(); }

	std::map<std::string, Function> module() {
		std::map<std::string, Function> functions;
		while (!token.empty()) {
			std::string directive = take();
			if (directive == ".version") require(take() == "8.0", "the PTX needs a driver other than CUDA 12.0's");
			else if (directive == ".target") require(take() == "sm_60", "the PTX is not for compute capability 6.0");
			else if (directive == ".address_size") require(take() == "64", "addresses are not 64 bits");
			else if (directive == ".global") global();
			else if (directive == ".entry" || directive == ".func") {
				function(directive == ".entry");
				functions[f.name] = std::move(f);
			} else require(directive == ".visible", "unknown directive");
		}
		return functions;
	}

private:
	void advance() {
		for (;; at++) {
			if (at[0] == '/' && at[1] == '/') at += strcspn(at, "\n");
			if (!isspace(*at)) break;
			line += *at == '\n';
		}
		size_t length = *at ? std::max<size_t>(strcspn(at, " \t\n{}()[],;:@!<>=+"), 1) : 0;
		token.assign(at, length);
		at += length;
	}

	std::string take() {
		require(!token.empty(), "the PTX ends too soon");
		std::string taken = token;
		advance();
		return taken;
	}

	bool accept(const char *what) { return token == what && (advance(), true); }
	void expect(const char *what) { require(accept(what), "the PTX is not understood"); }

	struct Variable {
		std::string name;
		u64 align, element, bytes;
	};

	Variable variable() {
		expect(".align");
		u64 align = std::stoul(take()), element = std::stoul(take().substr(2)) / 8, count = 1;
		std::string name = take();
		if (accept("[")) count = std::stoul(take()), expect("]");
		return {name, align, element, element * count};
	}

	void global() {
		Variable v = variable();
		std::vector<char> bytes(v.bytes);
		for (u64 filled = 0; !accept(";");) {
			std::string word = take();
			if (!isdigit(word.back())) continue;
			u64 value = std::stoull(word);
			memcpy(&bytes.at(filled), &value, v.element);
			filled += v.element;
		}
		memory.write(globals[v.name] = memory.allocate(v.bytes), bytes.data(), v.bytes);
	}

	int declare(const std::string &name) { return scopes.back()[name] = f.registers++; }

	int constant(const std::string &name, u64 value) {
		f.constants[f.registers] = value;
		return scopes.front()[name] = f.registers++;
	}

	int reserve(u64 &used) {
		Variable v = variable();
		expect(";");
		u64 address = (used + v.align - 1) / v.align * v.align;
		used = address + v.bytes + 16; // so that an overrun finds nothing written
		return constant(v.name, address);
	}

	int operand(const std::string &name) {
		for (auto scope = scopes.rbegin(); scope != scopes.rend(); ++scope) {
			if (scope->count(name)) return scope->at(name);
		}
		if (globals.count(name)) return constant(name, globals[name]);
		if (name[0] == '0' && (name[1] == 'f' || name[1] == 'd')) return constant(name, std::stoull(name.substr(2), nullptr, 16));
		if (isdigit(name[0]) || name[0] == '-') return constant(name, std::stoull(name, nullptr, 0));
		throw std::runtime_error("unknown operand " + name);
	}

	int param() {
		expect(".param");
		require(take().substr(2) == "64", "a parameter is not 64 bits");
		return declare(take());
	}

	void function(bool entry) {
		f = Function{};
		f.entry = entry;
		scopes.assign(1, {{"%tid.x", Function::thread_index}, {"%ctaid.x", Function::group_index}});
		if (accept("(")) f.result = param(), expect(")");
		f.name = take();
		for (expect("("); !accept(")"); accept(",")) f.params.push_back(param());
		if (accept(".maxntid")) f.max_threads = std::stoi(take()), expect(","), expect("1"), expect(","), expect("1");
		if (accept(";")) return;

		std::map<std::string, int> labels;
		do {
			if (accept("{")) scopes.emplace_back();
			else if (accept("}")) scopes.pop_back();
			else if (accept(".reg")) registers();
			else if (accept(".shared")) reserve(f.shared_bytes);
			else if (accept(".local")) f.locals.push_back(reserve(f.local_bytes));
			else if (accept(".pragma")) take(), expect(";");
			else if (token == ".param") param(), expect(";");
			else if (token[0] == '$') labels[take()] = f.code.size(), expect(":");
			else f.code.push_back(instruction());
		} while (scopes.size() > 1);
		for (Instruction &i : f.code) {
			if (i.flow == Instruction::branch) i.target_index = labels.at(i.target);
		}
	}

	void registers() {
		for (take(); !accept(";"); accept(",")) {
			std::string name = take();
			if (!accept("<")) {
				declare(name);
				continue;
			}
			for (int k = std::stoi(take()); k-- > 0;) declare(name + std::to_string(k));
			expect(">");
		}
	}

	Instruction instruction() {
		Instruction i;
		i.line = line;
		if (accept("@")) i.negated = accept("!"), i.guard = operand(take());
		std::string opcode = take() + ".";
		for (size_t from = 0, dot; (dot = opcode.find('.', from)) != std::string::npos; from = dot + 1) {
			i.words.push_back(opcode.substr(from, dot - from));
		}
		static const std::map<std::string, Instruction::Flow> flows = {
			{"bra", Instruction::branch}, {"bar", Instruction::barrier}, {"call", Instruction::call}, {"ret", Instruction::leave}};
		if (flows.count(i.words[0])) i.flow = flows.at(i.words[0]);
		i.vector_first = token == "{";
		while (!accept(";")) {
			std::string word = take();
			if (word == "+") i.displacement = std::stoll(take());
			else if (strchr("{}()[],", word[0])) continue;
			else if (i.target.empty() && (i.flow == Instruction::branch || (i.flow == Instruction::call && i.operands.size() == 1))) i.target = word;
			else i.operands.push_back(operand(word));
		}
		return i;
	}

	const char *at;
	Memory &memory;
	std::string token;
	int line = 1;
	Function f;
	std::vector<std::map<std::string, int>> scopes;
	std::map<std::string, u64> globals;
};
