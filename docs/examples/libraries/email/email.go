// Package email is the side effect of the workers in Go.
package email

import (
	"context"
	"errors"
	"net/http"
	"os"
	"strings"
)

// Send performs an order. Its name is the idempotency key, so a repeat does no harm.
func Send(ctx context.Context, order string) error {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, os.Getenv("WORK_URL"), strings.NewReader(order))
	if err != nil {
		return err
	}
	request.Header.Set("Idempotency-Key", order)
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return errors.New(response.Status)
	}
	return nil
}
