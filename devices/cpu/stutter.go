package cpu

import (
	"github.com/tensorrepl/tensorrepl/devices/cpu/internal/avx"
	"github.com/tensorrepl/tensorrepl/internal/device"
)

// mostCopies is how many copies of a vector [stutter] has patterns for.
const mostCopies = 16

// stutter writes each element of src some times in a row, as far as whole vectors go. It returns how many it did.
func stutter(dst, src device.Buffer, times int) (done int) {
	size, vectorBytes := src.DType().Size(), cacheLine
	if avx.Active == avx.AVX2 {
		vectorBytes /= 2
	}
	if !avx.Enabled() || size < 4 || times > mostCopies {
		return 0
	}
	job := stuttering{out: view[byte](dst), src: view[byte](src), size: size, times: times, vectorBytes: vectorBytes}
	job.stream = streams(dst) && startsLine(job.out)
	vectors := len(job.src) / vectorBytes
	share(vectors, grain(times*vectorBytes), job, stuttering.fill)
	return vectors * vectorBytes / size
}

type stuttering struct {
	out, src                 []byte
	size, times, vectorBytes int
	stream                   bool
}

func (job stuttering) fill(lo, hi int) {
	var room [mostCopies * cacheLine / 4]int32
	patterns, words := room[:0], int32(job.size/4)
	for first := int32(0); first < int32(job.vectorBytes/4); first += words {
		for range job.times {
			for word := range words {
				patterns = append(patterns, first+word)
			}
		}
	}
	avx.Permute(&job.out[lo*job.times*job.vectorBytes], &job.src[lo*job.vectorBytes], &patterns[0], job.times, hi-lo, job.stream)
	endTask(job.stream)
}
