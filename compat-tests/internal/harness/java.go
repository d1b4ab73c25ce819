package harness

import (
	"cmp"
	"slices"
	"strings"
)

// Boot is a Spring Boot release, named as in the fixture's Maven profiles.
type Boot string

// The releases that the fixture is built for.
const (
	Boot21 Boot = "2.1"
	Boot27 Boot = "2.7"
	Boot35 Boot = "3.5"
	Boot42 Boot = "4.2"
)

// Boots returns every release, oldest first.
func Boots() []Boot { return []Boot{Boot21, Boot27, Boot35, Boot42} }

// Layouts returns the servlet layouts that this release can set up by itself.
func (b Boot) Layouts() []string {
	if b == Boot21 || b == Boot27 {
		return []string{"indexed"}
	}
	return []string{"indexed", "plain"}
}

// Security returns the version of Spring Security that this release brings.
func (b Boot) Security() string {
	return map[Boot]string{Boot21: "5.1", Boot27: "5.7", Boot35: "6.5", Boot42: "7.2"}[b]
}

// Java describes one run of a program in java-fixture.
type Java struct {
	Boot Boot
	// Main is the class to run. The default is the servlet twin.
	Main string
	// Args are the program's arguments, such as "--twin.layout=indexed". The fixture's README lists them.
	Args []string
	// DefaultJVM leaves the JVM's flags alone, as a benchmark must. Otherwise peak speed is traded for a quick start.
	DefaultJVM bool
}

// quickStart are the flags of a JVM that lives for seconds.
var quickStart = []string{"-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-XX:-UsePerfData", "-Xms128m", "-Xmx512m"}

// BuildJava brings the fixture up to date for one release. [StartJava] and
// [RunJava] do so too; this is for building ahead of time.
func BuildJava(boot Boot) error {
	_, err := Java{Boot: boot}.commandLine()
	return err
}

// StartJava starts a Spring Boot app on the Redis at redisAddr.
func StartJava(redisAddr string, j Java) (*Server, error) {
	args, err := j.commandLine()
	if err != nil {
		return nil, err
	}
	return startApp(redisAddr, args)
}

// RunJava runs a program to its end with the given standard input, and returns its standard output.
func RunJava(j Java, input string) (string, error) {
	args, err := j.commandLine()
	if err != nil {
		return "", err
	}
	cmd := command("java", args...)
	cmd.Stdin = strings.NewReader(input)
	return run(cmd)
}

func startApp(redisAddr string, args []string) (*Server, error) {
	s, err := StartServer("java", func(_, port string) []string {
		return slices.Concat(args, []string{"--server.port=" + port, "--twin.redis=" + redisAddr})
	})
	if err != nil {
		return nil, err
	}
	// From Boot 3 the port opens before the app subscribes to session events.
	return s.await(func() bool { return strings.Contains(s.Log(), ": Started ") })
}

// commandLine builds what is missing and returns the arguments for java.
func (j Java) commandLine() ([]string, error) {
	f, err := buildFixture(j.Boot, !j.DefaultJVM)
	if err != nil {
		return nil, err
	}
	var flags []string
	if !j.DefaultJVM {
		flags = slices.Concat(quickStart, []string{"-XX:SharedArchiveFile=" + f.archive})
	}
	return slices.Concat(flags, []string{"-cp", f.classPath(), cmp.Or(j.Main, twinClass)}, j.Args), nil
}
