package gcp

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"cloud.google.com/go/auth"
	"google.golang.org/api/googleapi"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/tpuscope/tpuscope/model/infra"
	"github.com/tpuscope/tpuscope/model/live"
)

// api is what the advice for a failed request needs to know.
type api struct{ title, service, role string }

var (
	tpuAPI      = api{"Cloud TPU API", "tpu.googleapis.com", "roles/tpu.viewer"}
	dataprocAPI = api{"Dataproc API", "dataproc.googleapis.com", "roles/dataproc.viewer"}
)

// gcloudsOwnProject is billed for a user's requests when no quota project is set.
const gcloudsOwnProject = "764086051850"

// fault is a failed request, put in words that say what fixes it.
type fault struct {
	cause   string // the same for faults that one message can stand for
	status  int    // HTTP's, or 0
	message string
}

func (f *fault) Error() string { return f.message }

// statusOf gives the HTTP status of an error from any client, or 0.
func statusOf(err error) int {
	if f, ok := errors.AsType[*fault](err); ok {
		return f.status
	}
	if reply, ok := errors.AsType[*googleapi.Error](err); ok {
		return reply.Code
	}
	return map[codes.Code]int{
		codes.InvalidArgument:    http.StatusBadRequest,
		codes.FailedPrecondition: http.StatusBadRequest,
		codes.Unauthenticated:    http.StatusUnauthorized,
		codes.PermissionDenied:   http.StatusForbidden,
		codes.NotFound:           http.StatusNotFound,
		codes.ResourceExhausted:  http.StatusTooManyRequests,
		codes.Internal:           http.StatusInternalServerError,
		codes.Unimplemented:      http.StatusNotImplemented,
		codes.Unavailable:        http.StatusServiceUnavailable,
	}[status.Code(err)]
}

func (s *session) explain(err error, of api) *fault {
	if _, ok := errors.AsType[*auth.Error](err); ok {
		return &fault{cause: "sign-in", message: explainSignIn(err)}
	}
	if errors.Is(err, context.DeadlineExceeded) || status.Code(err) == codes.DeadlineExceeded {
		return &fault{cause: "deadline", message: fmt.Sprintf("no answer within %v; try again", s.callTimeout)}
	}
	if network, ok := errors.AsType[*url.Error](err); ok {
		return &fault{cause: "network", message: fmt.Sprintf("cannot reach the %s: %s; check the network", of.title, s.quote(network.Err.Error()))}
	}
	code := statusOf(err)
	if code == 0 {
		return &fault{cause: "reply", message: fmt.Sprintf("the reply is not what the %s sends (%s); check for a proxy or a sign-in page", of.title, s.quote(err.Error()))}
	}
	refused := readRefusal(err)
	refused.status, refused.message = code, s.quote(cmp.Or(refused.message, http.StatusText(code)))
	return &fault{cause: fmt.Sprint(code, refused.reason), status: code, message: s.advise(refused, of)}
}

// refusal is an error reply, with the fields of its ErrorInfo.
type refusal struct {
	status                    int
	message, reason, consumer string
}

func readRefusal(err error) refusal {
	reply, ok := errors.AsType[*googleapi.Error](err)
	if !ok {
		return refusal{message: status.Convert(err).Message()}
	}
	refused := refusal{message: reply.Message}
	for _, detail := range reply.Details {
		info, _ := detail.(map[string]any)
		if reason, ok := info["reason"].(string); ok {
			metadata, _ := info["metadata"].(map[string]any)
			consumer, _ := metadata["consumer"].(string)
			refused.reason = reason
			// It goes into a command for the user to run, so only a project will do.
			refused.consumer, _ = live.ParseProject(consumer)
		}
	}
	return refused
}

// advise goes by the reason first, since one status stands for several causes.
func (s *session) advise(r refusal, of api) string {
	consumer := cmp.Or(r.consumer, s.project)
	setQuotaProject := "run `gcloud auth application-default set-quota-project " + s.project + "`"
	switch {
	case r.reason == "SERVICE_DISABLED" && (r.consumer == gcloudsOwnProject || strings.Contains(r.message, "quota project")):
		return "your login has no quota project; " + setQuotaProject
	case r.reason == "SERVICE_DISABLED":
		return fmt.Sprintf("the %s is disabled in project %s; run `gcloud services enable %s --project %s`", of.title, consumer, of.service, consumer)
	case r.reason == "USER_PROJECT_DENIED":
		return fmt.Sprintf("you may not use %s as a quota project; ask for roles/serviceusage.serviceUsageConsumer on it, or %s", consumer, setQuotaProject)
	case r.status == http.StatusUnauthorized:
		return "your login has expired or was not accepted; " + logIn
	case r.status == http.StatusForbidden && (r.reason == "" || r.reason == "IAM_PERMISSION_DENIED"):
		return fmt.Sprintf("permission denied (%s); check the spelling of project %s, and ask for %s on it", r.message, s.project, of.role)
	case worthRetrying(r.status):
		return fmt.Sprintf("the %s answered %d after %d tries (%s); try again later", of.title, r.status, maxTries, r.message)
	}
	return fmt.Sprintf("the %s answered %d (%s)", of.title, r.status, r.message)
}

// quote makes a server's words fit to show: one line, short, and without any token that they echo.
func (s *session) quote(text string) string {
	const longest = 300
	if s.token != "" {
		text = strings.ReplaceAll(text, s.token, "[token]")
	}
	text = regexp.MustCompile(`ya29\.[\w.-]+|(?i:bearer) [\w.~+/=-]{8,}`).ReplaceAllString(plain(text), "[token]")
	return shorten(strings.TrimSuffix(text, "."), longest)
}

// unreachableFault is nil when nothing was unreachable.
func unreachableFault(names []string) error {
	if len(names) == 0 {
		return nil
	}
	for i, name := range names {
		names[i] = plain(infra.LastSegment(name))
	}
	slices.Sort(names)
	message := "Google reports " + strings.Join(slices.Compact(names), ", ") + " as unreachable; try again later"
	return &fault{cause: message, message: message}
}

// failures gathers places under their causes, so that one disabled API is one message.
type failures struct {
	list   []live.Failure
	causes []string // parallel to list
}

func (f *failures) add(what, place string, err error) {
	cause := what + err.Error()
	if known, ok := errors.AsType[*fault](err); ok {
		cause = what + known.cause
	}
	i := slices.Index(f.causes, cause)
	if i < 0 {
		i = len(f.list)
		f.causes = append(f.causes, cause)
		f.list = append(f.list, live.Failure{What: what, Problem: err.Error()})
	}
	if !slices.Contains(f.list[i].Places, place) {
		f.list[i].Places = append(f.list[i].Places, place)
	}
}
