package report

import (
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/org/callme-action/internal/plain"
)

// A Result is how a run or a job ended. Of two results, the greater is the one to report.
type Result int

// The results.
const (
	Unknown Result = iota
	Skipped
	Passed
	Cancelled
	Failed
)

func resultOf(conclusion string) Result {
	switch strings.ToLower(conclusion) {
	case "success":
		return Passed
	case "failure", "timed_out", "startup_failure":
		return Failed
	case "cancelled", "canceled":
		return Cancelled
	case "skipped", "neutral":
		return Skipped
	default: // still running, or action_required or stale, which are neither a pass nor a failure
		return Unknown
	}
}

// JobStatus is the job_status input: the calling job's status, or those of the jobs that it needs.
type JobStatus struct {
	result Result
	// needs is nil for the calling job's own status.
	needs map[string]Result
}

// needsThatAre returns the ids of the needs with a result, in order.
func (s JobStatus) needsThatAre(result Result) (ids []string) {
	for _, id := range slices.Sorted(maps.Keys(s.needs)) {
		if s.needs[id] == result {
			ids = append(ids, id)
		}
	}
	return ids
}

// vouchesFor reports whether a job belongs to a need that passed. It was then allowed to fail, as by continue-on-error.
func (s JobStatus) vouchesFor(job string) bool {
	for id, result := range s.needs {
		if result == Passed && isPartOf(job, id) {
			return true
		}
	}
	return false
}

// isPartOf reports whether a job is the named one, a leg of its matrix, or a job of the workflow that it calls.
func isPartOf(job, whole string) bool {
	rest, found := strings.CutPrefix(strings.ToLower(job), strings.ToLower(whole))
	return found && (rest == "" || strings.HasPrefix(rest, " (") || strings.HasPrefix(rest, " / "))
}

// ParseJobStatus reads a status word or toJSON(needs). Empty text says nothing.
func ParseJobStatus(text string) (JobStatus, error) {
	unreadable := errors.New("must be success, failure, cancelled or skipped, or toJSON(needs) in a closing job")
	text = plain.Line(text)
	if !strings.HasPrefix(text, "{") {
		if text != "" && resultOf(text) == Unknown {
			return JobStatus{}, unreadable
		}
		return JobStatus{result: resultOf(text)}, nil
	}
	var needs map[string]struct {
		Result string `json:"result"`
	}
	if json.Unmarshal([]byte(text), &needs) != nil {
		return JobStatus{}, unreadable
	}
	status := JobStatus{needs: map[string]Result{}}
	for id, need := range needs {
		result := resultOf(need.Result)
		if result == Unknown {
			return JobStatus{}, unreadable
		}
		status.needs[id] = result
		status.result = max(status.result, result)
	}
	return status, nil
}
