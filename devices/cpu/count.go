package cpu

import "github.com/tensorrepl/tensorrepl/internal/device"

func (host) Count(dst, keys device.Buffer) { count(view[int](dst), view[int](keys), 0) }

// count sets counts to how many keys have each value from least up.
func count(counts, keys []int, least int) {
	clear(counts)
	n, step := len(counts), max(grain(4), len(keys)/64, 8*len(counts))
	if len(keys) <= step {
		serial(len(keys), grain(4), func(lo, hi int) { countBuckets(counts, keys[lo:hi], least, 0) })
		return
	}
	shares := scratch[int]((len(keys) + step - 1) / step * n)
	defer release(shares)
	parallel(len(keys), step, func(lo, hi int) {
		mine := shares[lo/step*n:][:n]
		clear(mine)
		countBuckets(mine, keys[lo:hi], least, 0)
	})
	for at := 0; at < len(shares); at += n {
		arithmetic(device.Add, counts, counts, shares[at:][:n])
	}
}

// countBuckets adds to counts, leaving out the fine bits of each key.
func countBuckets(counts, keys []int, least int, fine uint) {
	// Among few buckets a key often has to wait for the last one's sum, so neighbours count apart.
	const few, lanes = 128, 4
	if fine == 0 && len(counts) <= few && len(keys) >= 8*few {
		var apart [few][lanes]int
		for ; len(keys) >= lanes; keys = keys[lanes:] {
			apart[(keys[0]-least)&(few-1)][0]++
			apart[(keys[1]-least)&(few-1)][1]++
			apart[(keys[2]-least)&(few-1)][2]++
			apart[(keys[3]-least)&(few-1)][3]++
		}
		for bucket, c := range apart[:len(counts)] {
			counts[bucket] += c[0] + c[1] + c[2] + c[3]
		}
	}
	for _, key := range keys {
		counts[(key-least)>>(fine&63)]++
	}
}
