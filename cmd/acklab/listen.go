package main

import (
	"errors"
	"fmt"
	"net"
	"syscall"
)

// listen opens addr, which flag gave, and returns an address at which it can be reached.
func listen(addr, flag string) (net.Listener, string, error) {
	host, _, err := net.SplitHostPort(addr)
	if err != nil {
		return nil, "", fmt.Errorf("%s takes a host and a port, as in 127.0.0.1:8080, not %q", flag, addr)
	}
	listener, err := net.Listen("tcp", addr)
	if inUse(err) {
		return nil, "", fmt.Errorf("%s is in use; stop what is there, or let acklab pick a free port with %s %s", addr, flag, net.JoinHostPort(host, "0"))
	} else if err != nil {
		return nil, "", err
	}
	_, port, _ := net.SplitHostPort(listener.Addr().String())
	return listener, net.JoinHostPort(reachable(host), port), nil
}

// inUse knows Winsock's number too, since Windows never reports syscall.EADDRINUSE.
func inUse(err error) bool {
	const wsaeaddrinuse = syscall.Errno(10048)
	return errors.Is(err, syscall.EADDRINUSE) || errors.Is(err, wsaeaddrinuse)
}

// reachable turns a host that stands for every interface into a name for this computer.
func reachable(host string) string {
	if host == "" || net.ParseIP(host).IsUnspecified() {
		return "localhost"
	}
	return host
}
