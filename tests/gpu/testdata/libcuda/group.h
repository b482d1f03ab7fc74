// The state of one group of threads, and its checks on shared and local memory.
#pragma once

#include "parse.h"

struct Group {
	Memory &global;
	std::map<std::string, Function> &functions;
	size_t threads;
	Function *function = nullptr;
	unsigned barriers = 1;

	// Who last touched a byte of shared memory, and after how many barriers; 0 is never.
	struct History {
		unsigned written = 0, read = 0;
		int writer = 0, reader = 0; // -1 for several readers
	};
	std::vector<char> shared, local;
	std::vector<History> history;

	u64 *reg(int id) const { return &function->values[size_t(id) * most_threads]; }

	char *in_shared(u64 address, u64 size, int thread, bool writing) {
		address = uint32_t(address);
		require(address + size <= shared.size(), "shared access out of bounds");
		for (History *h = &history[address], *end = h + size; h < end; h++) {
			require(h->written != barriers || h->writer == thread, "race: another thread wrote this shared memory since the last barrier");
			if (writing) {
				require(h->read != barriers || h->reader == thread, "race: another thread read this shared memory since the last barrier");
				h->written = barriers, h->writer = thread;
			} else {
				require(h->written, "read shared memory that nothing wrote");
				h->reader = h->read == barriers && h->reader != thread ? -1 : thread, h->read = barriers;
			}
		}
		return &shared[address];
	}

	// A called function's local memory follows the kernel's.
	static constexpr u64 local_bytes = 512;

	char *in_local(u64 address, u64 size, int thread) {
		require(address + size <= local_bytes, "local access out of bounds");
		local.resize(local_bytes * most_threads);
		return &local[thread * local_bytes + address];
	}
};
