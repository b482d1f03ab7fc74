// Runs kernels. Threads at one instruction go together, and those furthest behind go first, so that
// they meet again after a branch.
#pragma once

#include <numeric>

#include "steps.h"

// prepare decodes a function, and gives its registers a value that no working code would rely on.
inline void prepare(Function &f, u64 local_base) {
	if (!f.values.empty()) return;
	for (Instruction &i : f.code) {
		if (i.flow == Instruction::next && !(i.step = step_for(i))) {
			throw std::runtime_error("no such instruction in the stand-in: line " + std::to_string(i.line));
		}
	}
	require(f.local_bytes <= Group::local_bytes / 2, "too much local memory");
	f.values.assign(size_t(f.registers) * most_threads, 0xdeadbeefdeadbeef);
	for (auto [id, value] : f.constants) std::fill_n(&f.values[size_t(id) * most_threads], most_threads, value);
	for (int id : f.locals) std::fill_n(&f.values[size_t(id) * most_threads], most_threads, f.constants[id] + local_base);
	std::iota(&f.values[0], &f.values[most_threads], 0);
}

inline void run(Group &g, Function &f, Threads threads);

inline void call(Group &g, const Instruction &i, const Threads &threads) {
	Function &caller = *g.function, &callee = g.functions.at(i.target);
	prepare(callee, Group::local_bytes / 2);
	for (size_t k = 0; k < callee.params.size(); k++) {
		std::copy_n(g.reg(i.operands[k + 1]), most_threads, &callee.values[callee.params[k] * most_threads]);
	}
	run(g, callee, threads);
	g.function = &caller;
	for (int t : threads) g.reg(i.operands[0])[t] = callee.values[callee.result * most_threads + t];
}

inline void run(Group &g, Function &f, Threads threads) {
	g.function = &f;
	std::map<int, Threads> ready, blocked;
	auto join = [](Threads &to, Threads &from) {
		to.insert(to.end(), from.begin(), from.end());
		from.clear();
	};
	int pc = 0;
	try {
		for (;;) {
			const Instruction &i = f.code.at(pc);
			Threads skipping;
			if (i.guard >= 0) {
				u64 *guard = g.reg(i.guard);
				std::erase_if(threads, [&](int t) { return bool(guard[t] & 1) == i.negated && (skipping.push_back(t), true); });
			}
			if (!threads.empty()) switch (i.flow) {
				case Instruction::next: i.step(g, i, threads); break;
				case Instruction::call: call(g, i, threads); break;
				case Instruction::branch: join(ready[i.target_index], threads); break;
				case Instruction::barrier: join(blocked[pc + 1], threads); break;
				case Instruction::leave: threads.clear(); break;
			}
			join(threads, skipping);
			pc++;
			if (!threads.empty() && (ready.empty() || ready.begin()->first > pc)) continue;

			if (!threads.empty()) join(ready[pc], threads);
			if (ready.empty()) {
				if (blocked.empty()) return;
				require(blocked.size() == 1 && blocked.begin()->second.size() == g.threads, "only some threads reached a barrier");
				ready.swap(blocked);
				g.barriers++;
			}
			pc = ready.begin()->first;
			threads.swap(ready.begin()->second);
			ready.erase(ready.begin());
		}
	} catch (const std::runtime_error &e) {
		throw std::runtime_error(f.name + ", line " + std::to_string(f.code.at(pc).line) + " of the PTX: " + e.what());
	}
}

// launch runs the groups last to first, which is the order that wrong code least expects.
inline void launch(Memory &memory, std::map<std::string, Function> &functions, Function &f, unsigned groups, unsigned size, const u64 *params) {
	prepare(f, 0);
	Threads threads(size);
	std::iota(threads.begin(), threads.end(), 0);
	Group g{memory, functions, size, &f};
	for (size_t k = 0; k < f.params.size(); k++) std::fill_n(g.reg(f.params[k]), size, params[k]);
	g.shared.resize(f.shared_bytes);
	while (groups-- > 0) {
		g.history.assign(f.shared_bytes, {});
		std::fill_n(g.reg(Function::group_index), size, groups);
		run(g, f, threads);
	}
}
