package pool

import (
	"runtime"
	"runtime/debug"
	"sync/atomic"
	"testing"
	"time"
)

const mib = 1 << 20

// block stands for memory that the collector cannot see. It is too large for the allocator to batch.
type block struct {
	owner int
	_     [32]byte
}

func counting(capacity int) (p *Pool[block], made, freed *atomic.Int64) {
	made, freed = new(atomic.Int64), new(atomic.Int64)
	return &Pool[block]{
		New:      func(int) *block { made.Add(1); return new(block) },
		Free:     func(*block) { freed.Add(1) },
		Capacity: capacity,
	}, made, freed
}

func TestGarbageIsReusedAndLiveBlocksAreNot(t *testing.T) {
	p, made, _ := counting(1 << 40)
	var kept []*block
	for i := range 200 {
		b := p.Get(64*mib - i)
		if b.owner = i; i%50 == 0 {
			kept = append(kept, b)
		}
	}
	for k, b := range kept {
		if b.owner != 50*k {
			t.Errorf("live block %d was lent again, to %d", 50*k, b.owner)
		}
	}
	if made.Load() > 40 {
		t.Errorf("made %d blocks, of which only %d stayed live", made.Load(), len(kept))
	}
}

func TestAFullPoolCollectsBeforeItRefuses(t *testing.T) {
	p, _, _ := counting(10 * mib)
	for i := range 100 {
		if p.Get((1+i%8)*mib) == nil {
			t.Fatalf("refused block %d, though all before it are garbage", i)
		}
	}
	live := p.Get(8 * mib)
	if live == nil || p.Get(4*mib) != nil || p.Get(11*mib) != nil {
		t.Error("want room for 8 MiB of 10, and then none for 4")
	}
	runtime.KeepAlive(live)
}

func TestAnIdlePoolGivesItsBlocksBack(t *testing.T) {
	p, made, freed := counting(1 << 40)
	for range 3 {
		p.Get(mib)
	}
	for range 10 { // each stands for the idle timer firing
		p.rest()
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if lent, spare := p.lentBytes, p.spareBytes; lent+spare != 0 || freed.Load() != made.Load() {
		t.Errorf("%d bytes lent, %d spare; freed %d blocks of %d", lent, spare, freed.Load(), made.Load())
	}
}

func TestAThriftyPoolGrowsOnlyForALongJob(t *testing.T) {
	p, made, _ := counting(1 << 40)
	p.Thrifty, p.LeastBudget = true, 1024*mib
	for range 10 {
		p.Get(64 * mib)
	}
	if made.Load() > 3 {
		t.Errorf("ten results took %d fresh blocks", made.Load())
	}
	for range 200 {
		p.Get(64 * mib)
	}
	if n := made.Load(); n < 16 || n > 20 {
		t.Errorf("a long job took %d blocks, want the 16 of its budget", n)
	}
}

func TestSizesNoLongerWantedMakeRoom(t *testing.T) {
	p, _, _ := counting(1 << 40)
	for size := 8 * mib; size < 40*mib; size += 4 * mib {
		for range 40 {
			p.Get(size)
		}
		p.mu.Lock()
		if held := p.lentBytes + p.spareBytes; held > p.budget()*3/2 {
			t.Errorf("holds %d MiB of garbage, with a budget of %d", held/mib, p.budget()/mib)
		}
		p.mu.Unlock()
	}
}

func TestALoopOverSeveralSizesSettles(t *testing.T) {
	for _, sizes := range [][]int{{1, 2, 3}, {160, 80, 80, 80, 80, 160}, {40, 8, 8, 4, 1, 1}, {300, 20, 500}, {100, 7, 100, 33}, {24, 24, 24, 200},
		{120, 576, 576, 240, 240, 1152}} {
		p, made, _ := counting(1 << 40)
		p.Thrifty = true
		loop := func(rounds int) int64 {
			before := made.Load()
			for range rounds {
				var operand *block
				for _, size := range sizes {
					result := p.Get(size * mib)
					runtime.KeepAlive(operand)
					operand = result
				}
			}
			return made.Load() - before
		}
		loop(150)
		if fresh := loop(50); fresh > 10 {
			t.Errorf("50 more rounds of %v MiB took %d fresh blocks", sizes, fresh)
		}
	}
}

func TestGosOwnCollectionsFreeNoSpares(t *testing.T) {
	p, _, freed := counting(1 << 40)
	for range 25 {
		p.Get(8 * mib)
	}
	for deadline := time.Now().Add(10 * time.Second); time.Now().Before(deadline); {
		runtime.GC()
		p.mu.Lock()
		if p.lentBytes == 0 {
			deadline = time.Time{}
		}
		p.mu.Unlock()
	}
	if p.Get(mib); freed.Load() > 0 {
		t.Errorf("freed %d blocks, though all fit the budget", freed.Load())
	}
}

func TestAReturnedBlockIsLentOnceMore(t *testing.T) {
	p, _, _ := counting(1 << 40)
	first := p.Get(mib + 1)
	p.Return(first, mib+1)
	second := p.Get(mib + 1)
	p.collect(patiently)
	if third := p.Get(mib + 1); second != first || third == first {
		t.Errorf("lent %p, then %p and %p; want it once again", first, second, third)
	}
	runtime.KeepAlive(second)
}

func TestHostMemoryFollowsGosLimit(t *testing.T) {
	defer debug.SetMemoryLimit(debug.SetMemoryLimit(300 * mib))
	if got := HostMemory(); got != 300*mib {
		t.Errorf("got %d bytes, want 300 MiB", got)
	}
}
