package main

import (
	"net"
	"strings"
	"testing"
)

func TestTheInstructorIsToldWhenStudentsCannotReachRedis(t *testing.T) {
	local, everywhere := &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1), Port: 6390}, &net.TCPAddr{IP: net.IPv6zero, Port: 8080}
	for _, c := range []struct {
		pages, resp net.Addr
		publicURL   string
		told        bool
	}{
		{local, local, "", false},
		{everywhere, local, "", true},
		{local, local, "https://lab.example.edu", true},
		{everywhere, everywhere, "https://lab.example.edu", false},
	} {
		if got := respAdvice(c.pages, c.resp, c.publicURL); strings.Contains(got, "--resp-addr :6390") != c.told || (got != "") != c.told {
			t.Errorf("%v: got %q", c, got)
		}
	}
}
