package github

import (
	"cmp"
	"context"
	"errors"
	"io"
	"net/http"
	"net/url"
	"strconv"
)

// Log opens the log of a job that has ended. The API redirects to it. That address is itself the credential,
// so it gets no token, and no error holds it.
func (c Client) Log(ctx context.Context, job int64) (io.ReadCloser, error) {
	req, err := c.newRequest(ctx, http.MethodGet, "actions/jobs/"+strconv.FormatInt(job, 10)+"/logs", nil)
	if err != nil {
		return nil, err
	}
	response, err := c.send(req)
	if err != nil {
		return nil, err
	}
	if address := response.Header.Get("Location"); response.StatusCode/100 == 3 {
		response.Body.Close()
		if response, err = c.download(ctx, address); err != nil {
			return nil, err
		}
	}
	if err := Refused(response); err != nil {
		response.Body.Close()
		return nil, err
	}
	return response.Body, nil
}

func (c Client) download(ctx context.Context, address string) (*http.Response, error) {
	api, _ := url.Parse(c.Run.apiURL) // It has just answered, so it is an address.
	target, err := api.Parse(address)
	if err != nil || target.Scheme != "https" && target.Scheme != api.Scheme {
		return nil, errors.New("it redirected to an address that is not HTTPS")
	}
	response, err := c.send((&http.Request{Method: http.MethodGet, URL: target, Header: http.Header{}}).WithContext(ctx))
	if err != nil {
		// The network's own error may quote the host.
		return nil, cmp.Or(ctx.Err(), errors.New("the log's server could not be reached"))
	}
	return response, nil
}
