package main

import (
	"fmt"
	"os"
	"runtime/pprof"
	"time"
)

// main is the compiled twin of a session. It makes the input that its argument names, and then reads the names of cases.
func main() {
	x := inputs[os.Args[1]]()
	if path := os.Getenv("PEERS_PROFILE"); path != "" {
		profile = must(os.Create(path))
		defer pprof.StopCPUProfile()
	}
	for name := ""; scan(&name); {
		cases[name](x)
	}
}

var profile *os.File

// serve times a loop for each count that it reads, until a 0.
func serve(loop func(calls int)) {
	if profile != nil {
		pprof.StartCPUProfile(profile) // which fails, harmlessly, after the first case
	}
	for calls := 0; scan(&calls) && calls > 0; {
		start := time.Now()
		loop(calls)
		report(start)
	}
}

func scan(into any) bool {
	_, err := fmt.Scanln(into)
	return err == nil
}
