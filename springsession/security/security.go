package security

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"net/url"

	"github.com/springsessiongo/spring-session-go/springsession"
)

var (
	// ErrNotLoggedIn means that the request has no session or that its session holds no login.
	ErrNotLoggedIn = errors.New("security: not logged in")
	// ErrEvicted is an [ErrNotLoggedIn] for a session that a later login has pushed over the user's limit.
	ErrEvicted = fmt.Errorf("%w: a later login evicted this session", ErrNotLoggedIn)
	// ErrForbidden means that the user lacks the role or authority that a guard demands.
	ErrForbidden = errors.New("security: access denied")
	// ErrCSRF is an [ErrForbidden] for a request that may have been forged by another site.
	ErrCSRF = fmt.Errorf("%w: the CSRF check failed", ErrForbidden)
	// ErrTooManySessions is why [Auth.Login] fails under [Options.RefuseOverLimit].
	ErrTooManySessions = errors.New("security: the user has too many sessions")
)

// Options configure an [Auth]. The zero value reads the logins of a default
// Spring Security application.
type Options struct {
	// Version is the Java side's Spring Security version, such as "5.7" or "6.5";
	// during an upgrade, the oldest. Java refuses objects written for another one,
	// so it has no default. Logging in, issuing CSRF tokens and LoginURL need it.
	Version string

	// Identify, for applications without Spring Security, says who owns a session:
	// nil if nobody does. See [FromAttribute].
	Identify func(*springsession.Session) (*User, error)

	// RolePrefix turns a role into an authority. The default is "ROLE_";
	// [springsession.Omit] stands for none.
	RolePrefix string

	// LoginURL is the Java application's login page. If it is set, guards send a
	// browser that is not logged in there, and Java sends it back after the login.
	// Other clients still get a 401.
	LoginURL string

	// Denied writes the response when a guard refuses, unless it redirects to
	// LoginURL. The default sends [StatusCode] and its text.
	Denied func(w http.ResponseWriter, r *http.Request, err error)

	// CSRF chooses how guards detect forged requests.
	CSRF CSRFMode
	// UnmaskedTokens matches a Spring Security 6 or 7 application that has chosen
	// the plain CsrfTokenRequestAttributeHandler.
	UnmaskedTokens bool
	// Origins is the check for [CSRFOrigin]. The default trusts no other origin.
	Origins *http.CrossOriginProtection

	// CookiePath is the path of Spring Security's own cookies, XSRF-TOKEN and
	// remember-me: the Java application's context path. The default is "/".
	CookiePath string

	// MaxSessions limits the sessions of one user at [Auth.Login], like Spring's
	// maximumSessions with a SpringSessionBackedSessionRegistry. It needs an indexed
	// layout. The default is no limit.
	MaxSessions int
	// RefuseOverLimit refuses the new login instead of evicting the least recently
	// used session, like maxSessionsPreventsLogin.
	RefuseOverLimit bool
}

// An Auth answers who is logged in. It is safe for concurrent use.
type Auth struct {
	sessions *springsession.Manager
	opts     Options
	version  version
	webFlux  bool // the Java side keeps its CSRF token and saved request in another form
	names    []springsession.NameRule
}

// New returns an Auth for the sessions of a manager.
func New(sessions *springsession.Manager, opts Options) (*Auth, error) {
	if sessions == nil {
		return nil, errors.New("security: manager is nil")
	}
	v, err := parseVersion(opts.Version)
	if err != nil {
		return nil, err
	}
	if opts.RolePrefix = cmp.Or(opts.RolePrefix, "ROLE_"); opts.RolePrefix == springsession.Omit {
		opts.RolePrefix = ""
	}
	opts.CookiePath = cmp.Or(opts.CookiePath, "/")
	opts.Origins = cmp.Or(opts.Origins, http.NewCrossOriginProtection())
	if opts.Denied == nil {
		opts.Denied = writeStatus
	}
	_, badURL := url.Parse(opts.LoginURL)
	switch {
	case badURL != nil:
		return nil, fmt.Errorf("security: LoginURL: %w", badURL)
	case opts.LoginURL != "" && opts.Identify == nil && !v.named():
		return nil, fmt.Errorf("%w (LoginURL stores the request for Java)", errNoVersion)
	case opts.CSRF < CSRFDefault || opts.CSRF > InsecureNoCSRF:
		return nil, fmt.Errorf("security: unknown CSRF mode %d", opts.CSRF)
	case (&http.Cookie{Name: "a", Path: opts.CookiePath}).Valid() != nil:
		return nil, fmt.Errorf("security: %q is not a cookie path", opts.CookiePath)
	case opts.MaxSessions < 0:
		return nil, errors.New("security: MaxSessions is negative; 0 means no limit")
	}
	repo := sessions.Repository()
	return &Auth{sessions: sessions, opts: opts, version: v, webFlux: repo.WebFlux(), names: repo.NameRules()}, nil
}

// StatusCode returns the HTTP status that suits an error from this package: 401 for
// [ErrNotLoggedIn] and [ErrTooManySessions], 403 for [ErrForbidden], and otherwise
// [springsession.StatusCode].
func StatusCode(err error) int {
	switch {
	case errors.Is(err, ErrNotLoggedIn), errors.Is(err, ErrTooManySessions):
		return http.StatusUnauthorized
	case errors.Is(err, ErrForbidden):
		return http.StatusForbidden
	default:
		return springsession.StatusCode(err)
	}
}

func writeStatus(w http.ResponseWriter, _ *http.Request, err error) {
	code := StatusCode(err)
	http.Error(w, http.StatusText(code), code)
}
