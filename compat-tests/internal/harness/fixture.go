package harness

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/alicebob/miniredis/v2"
)

const twinClass = "fixture.twin.Twin"

// fixture is java-fixture, built for one release. Its files are named after a
// hash of their inputs and never change, so a rebuild cannot disturb a running JVM.
type fixture struct {
	jars    string // the libraries, as a class path
	classes string // the directory of the fixture's own classes
	archive string // the libraries' classes, parsed and verified ahead of time (class data sharing)
}

// classPath has the jars first: the archive is valid for any class path that starts with them.
func (f fixture) classPath() string { return f.jars + string(os.PathListSeparator) + f.classes }

func buildFixture(boot Boot, withArchive bool) (fixture, error) {
	if !slices.Contains(Boots(), boot) {
		return fixture{}, fmt.Errorf("harness: the fixture has no Boot %q", boot)
	}
	root, err := Root()
	if err != nil {
		return fixture{}, err
	}
	project := filepath.Join(root, "java-fixture")
	out := filepath.Join(project, "target", "boot-"+string(boot))
	unlock, err := lock(out)
	if err != nil {
		return fixture{}, err
	}
	defer unlock()

	f, err := compile(project, out, boot)
	if err != nil || !withArchive {
		return f, err
	}
	jvm, err := jvmIdentity()
	if err != nil {
		return f, fmt.Errorf("harness: %w", err)
	}
	f.archive = filepath.Join(out, fmt.Sprintf("%.8x.jsa", sha256.Sum256([]byte(jvm+f.jars))))
	if !exists(f.archive) {
		err = f.writeArchive()
	}
	return f, err
}

func compile(project, out string, boot Boot) (fixture, error) {
	hash, err := hashSources(os.DirFS(project))
	if err != nil {
		return fixture{}, fmt.Errorf("harness: %w", err)
	}
	build := filepath.Join(out, hash)
	if !exists(build) {
		draft := filepath.Join(out, "draft")
		if err := os.RemoveAll(draft); err != nil {
			return fixture{}, fmt.Errorf("harness: %w", err)
		}
		maven := command("mvn", "-B", "-q", "-f", project, "-Pboot-"+string(boot), "-Dout="+draft, "compile")
		maven.Env = append(os.Environ(), "MAVEN_OPTS="+strings.Join(quickStart, " ")+" "+os.Getenv("MAVEN_OPTS"))
		if _, err := run(maven); err != nil {
			return fixture{}, err
		}
		if err := os.Rename(draft, build); err != nil {
			return fixture{}, fmt.Errorf("harness: %w", err)
		}
	}
	jars, err := fs.ReadFile(os.DirFS(build), "classpath")
	if err != nil {
		return fixture{}, fmt.Errorf("harness: %w", err)
	}
	return fixture{jars: string(jars), classes: filepath.Join(build, "classes")}, nil
}

func hashSources(project fs.FS) (string, error) {
	hash := sha256.New()
	for _, top := range []string{"pom.xml", "src"} {
		err := fs.WalkDir(project, top, func(path string, entry fs.DirEntry, err error) error {
			if err != nil || entry.IsDir() {
				return err
			}
			content, err := fs.ReadFile(project, path)
			_, _ = fmt.Fprintf(hash, "%s %d %s", path, len(content), content)
			return err
		})
		if err != nil {
			return "", err
		}
	}
	return fmt.Sprintf("%.8x", hash.Sum(nil)), nil
}

// jvmIdentity changes when java is replaced, since an archive suits one build of the JVM only.
func jvmIdentity() (string, error) {
	path, err := exec.LookPath("java")
	if err != nil {
		return "", err
	}
	info, err := os.Stat(path)
	if err != nil {
		return "", err
	}
	return fmt.Sprint(info.Size(), info.ModTime().UnixNano()), nil
}

// writeArchive notes the classes that the twin loads on its way to a first login, and archives those of the libraries.
func (f fixture) writeArchive() error {
	classList, draft := f.archive+".classes", f.archive+".draft"
	if err := f.listClasses(classList); err != nil {
		return err
	}
	dump := []string{"-Xshare:dump", "-XX:SharedClassListFile=" + classList, "-XX:SharedArchiveFile=" + draft, "-cp", f.jars}
	if _, err := run(command("java", slices.Concat(quickStart, dump)...)); err != nil {
		return err
	}
	return os.Rename(draft, f.archive)
}

func (f fixture) listClasses(classList string) error {
	store, err := miniredis.Run() // building must not need redis-server
	if err != nil {
		return fmt.Errorf("harness: %w", err)
	}
	defer store.Close()
	app, err := startApp(store.Addr(), slices.Concat(quickStart, []string{
		"-XX:DumpLoadedClassList=" + classList, "-cp", f.classPath(), twinClass,
		"--twin.layout=indexed", "--twin.configure-redis=false",
	}))
	if err != nil {
		return err
	}
	defer app.Stop()
	for _, path := range []string{"/rotate", "/login?username=user&password=secret"} {
		response, err := http.Post(app.URL()+path, "", nil)
		if err != nil {
			return fmt.Errorf("harness: %w", err)
		}
		_ = response.Body.Close()
	}
	// Only an orderly exit writes the end of the list.
	if err := app.process.Signal(syscall.SIGTERM); err != nil {
		return fmt.Errorf("harness: %w", err)
	}
	<-app.exited
	return nil
}
