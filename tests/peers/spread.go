package main

import (
	"bytes"
	"crypto/sha256"
	"slices"
)

// A job is one row of the results: a case on an input in a dtype.
type job struct {
	of, input *entry
	dtype     string // "" if the input has its own
	core      bool
}

func (j job) inputName() string {
	if j.dtype == "" {
		return j.input.name
	}
	return j.input.name + " " + j.dtype
}

// spread chooses the jobs, grouped by input. The core eight run on three inputs in float32. Besides, each case runs on
// one little input and two large ones, a gradient on one of each. A hash of the names picks those and their dtypes from
// the ones that suit the case, so nobody chooses by the outcome. With all, every input that suits is taken.
func (t *table) spread(all bool) []job {
	var jobs []job
	for _, input := range t.inputs {
		for _, dtype := range []string{"", "float32", "float64", "int64"} {
			for _, c := range t.cases {
				j := job{c, input, dtype, isCore(c, input)}
				if dtype == j.drawnDType() && (j.core || t.picks(c, input, all)) {
					jobs = append(jobs, j)
				}
			}
		}
	}
	return jobs
}

func isCore(c, input *entry) bool {
	_, core := c.find("core")
	return core && slices.Contains([]string{"small", "short", "wide"}, input.name)
}

func (t *table) picks(c, input *entry, all bool) bool {
	if named := c.words("on"); len(named) > 0 {
		return slices.Contains(named, input.name)
	}
	size, quota := "little", 1
	if input.has("large") {
		size = "large"
		if c.cotangent == nil {
			quota = 2
		}
	}
	for _, rival := range t.inputs {
		if rival.has(size) && rival.suits(c) && !isCore(c, rival) && bytes.Compare(lot(c, rival), lot(c, input)) < 0 {
			quota--
		}
	}
	return input.suits(c) && (all || quota > 0)
}

func (j job) drawnDType() string {
	dtypes := []string{"float32", "float64", "int64"}
	switch {
	case !j.input.has("numbers"):
		return ""
	case j.core || len(j.of.words("on")) > 0:
		dtypes = dtypes[:1]
	case slices.Contains(j.of.words("needs"), "floats"):
		dtypes = dtypes[:2]
	}
	return dtypes[int(lot(j.of, j.input)[sha256.Size-1])%len(dtypes)]
}

func lot(c, input *entry) []byte {
	sum := sha256.Sum256([]byte(c.name + " " + input.name))
	return sum[:]
}

func (e *entry) has(trait string) bool { return slices.Contains(e.words("has"), trait) }

func (e *entry) suits(c *entry) bool {
	return !e.has("core-only") && !slices.ContainsFunc(c.words("needs"), func(need string) bool { return need != "floats" && !e.has(need) })
}
