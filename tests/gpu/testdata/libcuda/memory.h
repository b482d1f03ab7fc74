// Device memory that knows which of its bytes exist, and which were ever written.
#pragma once

#include <cstdint>
#include <cstring>
#include <map>
#include <memory>
#include <stdexcept>
#include <string>

using u64 = uint64_t;

inline void require(bool holds, const char *otherwise) {
	if (!holds) throw std::runtime_error(otherwise);
}

class Memory {
public:
	// Addresses are made up, so the host cannot use one by mistake, and are never used twice.
	u64 allocate(u64 size) {
		u64 address = next;
		next += (size + 4095) / 256 * 256;
		blocks[address] = Block{address, size, std::unique_ptr<char[]>(new char[size]), std::make_unique<bool[]>(size)};
		return address;
	}

	u64 release(u64 address) {
		auto found = blocks.find(address);
		require(found != blocks.end(), "freed what is not an allocation");
		u64 size = found->second.size;
		recent = nullptr;
		blocks.erase(found);
		return size;
	}

	void read(void *dst, u64 address, u64 size) {
		Block &b = holding(address, size);
		require(!memchr(&b.written[address - b.start], false, size), "read global memory that nothing wrote");
		memcpy(dst, &b.bytes[address - b.start], size);
	}

	void write(u64 address, const void *src, u64 size) {
		Block &b = holding(address, size);
		memset(&b.written[address - b.start], true, size);
		memcpy(&b.bytes[address - b.start], src, size);
	}

private:
	struct Block {
		u64 start, size;
		std::unique_ptr<char[]> bytes;
		std::unique_ptr<bool[]> written;
	};

	Block &holding(u64 address, u64 size) {
		if (!recent || address - recent->start >= recent->size) {
			auto after = blocks.upper_bound(address);
			require(after != blocks.begin(), "global address below every allocation");
			recent = &std::prev(after)->second;
		}
		require(address - recent->start + size <= recent->size, "global access out of bounds");
		return *recent;
	}

	std::map<u64, Block> blocks;
	Block *recent = nullptr;
	u64 next = u64(0x7e) << 40;
};
