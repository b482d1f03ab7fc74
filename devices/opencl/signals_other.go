//go:build !linux

package opencl

func keepSignalHandlers() (restore func()) { return func() {} }
