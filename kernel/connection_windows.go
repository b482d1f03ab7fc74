package kernel

import "net"

// listenAsOwner has nothing to add on Windows, where a socket takes the permissions of its folder.
func listenAsOwner(path string) (net.Listener, error) { return net.Listen("unix", path) }
