// Package bootconfig reads a Spring Boot application's own application.yml or
// application.properties, and returns the settings under which a Go service shares
// its sessions. It follows Boot 1.5 to 4: profiles, documents, imports, placeholders,
// environment variables and relaxed names.
//
// Sharing fails in silence when one setting differs, so nothing is guessed. What
// only the Java code says, the caller states in [Options], and a setting that matters
// but cannot be followed is an [*Error] that names the file and the key.
package bootconfig

import (
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/springsessiongo/spring-session-go/springsession"
	"github.com/springsessiongo/spring-session-go/springsession/redisrepo"
	"github.com/springsessiongo/spring-session-go/springsession/security"
)

// Options state what the files cannot tell.
type Options struct {
	// Boot is the application's Spring Boot version, such as "2.7" or "3.5.16". It is required.
	Boot string
	// WebFlux says that the application is reactive.
	WebFlux bool
	// Annotation is the application's @Enable…Session annotation, if it has one.
	Annotation *Annotation
	// Serializer matches its bean springSessionDefaultRedisSerializer, if it has one.
	Serializer springsession.Serializer

	// Profiles are the active profiles, as if given on the command line. By default
	// the environment and the files decide.
	Profiles []string
	// Properties beat every other source, as Boot's command-line arguments do.
	Properties map[string]string
	// Environ is the environment, as from [os.Environ], which is the default.
	Environ []string
	// IgnoreRemote goes on although the files name a source that is not read, such as
	// a Nacos or Spring Cloud Config server. Put what it holds in Properties.
	IgnoreRemote bool

	// Client, if set, is used for the sessions, and Boot's Redis keys are not read.
	Client redis.UniversalClient
}

// An Annotation is an @EnableRedisHttpSession or one of its kin. With one, Boot
// ignores the files' spring.session keys, and so does [Load].
type Annotation struct {
	// Indexed is set for @EnableRedisIndexedHttpSession and @EnableRedisIndexedWebSession.
	Indexed bool
	// Namespace is its redisNamespace, which may hold placeholders.
	Namespace string
	// Timeout is its maxInactiveIntervalInSeconds. The default is 30 minutes.
	Timeout   time.Duration
	FlushMode springsession.FlushMode
}

// Settings are what [Load] has found. Amend them for whatever the Java code sets, such
// as a CookieSerializer bean, and then call [Settings.NewManager].
type Settings struct {
	Layout     redisrepo.Layout
	Repository redisrepo.Options
	// Cookie applies unless Manager has a Resolver.
	Cookie  springsession.CookieOptions
	Manager springsession.Options
	// Security has the Spring Security version that this Boot brings, for [security.New].
	Security security.Options

	// Redis says how to connect, unless there is a Client.
	Redis  redis.UniversalOptions
	Client redis.UniversalClient
}

// An Error reports a setting that cannot be followed. It never holds a value.
type Error struct {
	// Source is a file, perhaps with a line, or another source such as an environment variable.
	Source string
	// Key is empty if the fault is the source's as a whole.
	Key string
	Err error
}

func (e *Error) Error() string {
	if e.Key == "" {
		return fmt.Sprintf("bootconfig: %s: %v", e.Source, e.Err)
	}
	return fmt.Sprintf("bootconfig: %s: %q: %v", e.Source, e.Key, e.Err)
}

func (e *Error) Unwrap() error { return e.Err }

// Load reads the configuration at paths, of which later ones win, as files outside
// a jar do over those inside. A path is a directory such as src/main/resources, or a
// file such as application.yml. Either way the files beside it that Boot would also
// read are read: those of the other format and of the active profiles.
func Load(opts Options, paths ...string) (*Settings, error) {
	boot, err := parseVersion(opts.Boot)
	if err != nil {
		return nil, err
	}
	if len(paths) == 0 {
		return nil, errors.New("bootconfig: name the file or directory to read")
	}
	if opts.Environ == nil {
		opts.Environ = os.Environ()
	}
	c := &config{boot: boot, opts: &opts}
	c.load(paths)
	s := &Settings{Client: opts.Client}
	if c.err == nil {
		c.bindSession(s)
		c.bindCookie(s)
	}
	if c.err == nil && opts.Client == nil {
		c.bindRedis(&s.Redis)
	}
	if c.err != nil {
		return nil, c.err
	}
	return s, nil
}

// NewManager returns a manager with these settings. Without a Client it makes one
// first, and leaves it there for the caller to close.
func (s *Settings) NewManager() (*springsession.Manager, error) {
	opts := s.Manager
	if opts.Resolver == nil {
		var err error
		if opts.Resolver, err = springsession.NewCookieResolver(&s.Cookie); err != nil {
			return nil, err
		}
	}
	if s.Client == nil {
		s.Client = redis.NewUniversalClient(&s.Redis)
	}
	repo, err := redisrepo.New(s.Client, s.Layout, &s.Repository)
	if err != nil {
		return nil, err
	}
	manager, err := springsession.NewManager(repo, &opts)
	if err != nil {
		repo.Close()
	}
	return manager, err
}
