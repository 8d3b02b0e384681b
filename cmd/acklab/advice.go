package main

import (
	"fmt"
	"net"
)

// respAdvice says what to turn on if students reach the pages but cannot reach the RESP port. Otherwise it is "".
func respAdvice(pages, resp net.Addr, publicURL string) string {
	if !onLoopback(resp) || onLoopback(pages) && publicURL == "" {
		return ""
	}
	_, port, _ := net.SplitHostPort(resp.String())
	return fmt.Sprintf("Only this computer can reach that port. To let students connect their own clients, add --resp-addr :%s.\n", port)
}

func onLoopback(addr net.Addr) bool {
	tcp, ok := addr.(*net.TCPAddr)
	return ok && tcp.IP.IsLoopback()
}
