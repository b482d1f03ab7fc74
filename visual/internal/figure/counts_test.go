package figure

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/tensorrepl/tensorrepl/devices/cpu"
	"github.com/tensorrepl/tensorrepl/internal/device"
)

func TestDistributionAgreesWithSortedLengths(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 200 {
		lengths, most := make([]int, 1+random.IntN(1<<random.IntN(15))), []int{1, 9, 1024, 1026, 1 << 30}[random.IntN(5)]
		for i := range lengths {
			lengths[i] = random.IntN(most) >> random.IntN(3)
		}
		d := Distribute("", device.Upload(cpu.Device, lengths...))
		sorted := slices.Sorted(slices.Values(lengths))
		rank := random.IntN(len(sorted))
		if shorter := slices.Index(sorted, sorted[rank]); d.lengthAt(rank) != sorted[rank] || d.shorterThan(sorted[rank]) != shorter {
			t.Fatalf("rank %d has length %d, with %d shorter; want %d and %d", rank, d.lengthAt(rank), d.shorterThan(sorted[rank]), sorted[rank], shorter)
		}
		slices.Reverse(sorted)
		for k, order := range [][]int{lengths, sorted} {
			want := padding{order: d.paddings[k].order}
			for batch := range slices.Chunk(order, d.batchSize) {
				longest := slices.Max(batch)
				for _, length := range batch {
					want.slots, want.waste = want.slots+longest, want.waste+longest-length
				}
			}
			if d.paddings[k] != want {
				t.Fatalf("%d lengths below %d, %s: got %v, want %v", len(lengths), most, want.order, d.paddings[k], want)
			}
		}
	}
}

func TestTallyCountsEachValueInItsBin(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for _, n := range []int{1, 8191, 8192, 8193, 100_000} {
		values := make([]float64, n)
		for i := range values {
			values[i] = random.NormFloat64()
		}
		h := NewTally(Heading{}, Numbers{Data: device.Upload(cpu.Device, values...)}).fine
		want := make([]int, len(h.counts))
		for _, v := range values {
			want[int(h.multiple(v)-h.first)]++
		}
		if !slices.Equal(h.counts, want) {
			t.Errorf("%d values: got %v, want %v", n, h.counts, want)
		}
	}
}
