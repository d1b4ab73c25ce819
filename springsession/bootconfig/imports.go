package bootconfig

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

var errRemote = errors.New("the settings may be on a configuration server, which is not read: " +
	"give what it holds in Options.Properties, and set Options.IgnoreRemote")

// loadBootstrap reads Spring Cloud's files, which lose to the application's own.
func (l *loader) loadBootstrap(at location) {
	at.base = "bootstrap"
	for _, directory := range at.directories {
		if found := l.matching(directory, at.base); len(found) > 0 && !l.opts.IgnoreRemote {
			l.fail(entry{source: found[0]}, errRemote)
		}
	}
	l.loadBase(at, at.base, "")
	l.loadProfiles(at)
}

var (
	scheme     = regexp.MustCompile(`^[a-zA-Z][\w-]+:`)
	formatHint = regexp.MustCompile(`^(.*)\[(\.\w+)\]$`)
)

// loadImports reads what a document imports, which beats that document.
func (l *loader) loadImports(d document, directory string) {
	if l.boot < 2_04_00 {
		return
	}
	imports, _ := l.listIn(d, "spring.config.import")
	var files []imported
	for _, v := range imports {
		for target := range strings.SplitSeq(v.text, ";") {
			target, optional := strings.CutPrefix(target, "optional:")
			if !l.loadImport(v.entry, target, directory, &files) && !optional {
				l.failf(v.entry, "a file that it names does not exist")
			}
		}
	}
	for _, file := range files { // the profiles' variants beat all of the plain files
		for _, profile := range l.profiles {
			suffix := filepath.Ext(file.name)
			if path, found := l.resource(strings.TrimSuffix(file.name, suffix)+"-"+profile+suffix, directory); found {
				l.loadFile(path, file.format, profile)
			}
		}
	}
}

// An imported file may be missing, and still have variants for profiles.
type imported struct{ name, format string }

func (l *loader) loadImport(at entry, target, directory string, files *[]imported) (found bool) {
	extension := filepath.Ext(target)
	if hint := formatHint.FindStringSubmatch(target); hint != nil {
		target, extension = hint[1], hint[2]
	}
	if tree, ok := strings.CutPrefix(target, "configtree:"); ok && !strings.Contains(tree, "*") {
		return l.loadTree(tree)
	}
	if prefix := scheme.FindString(target); prefix != "" && prefix != "file:" && prefix != "classpath:" || strings.ContainsAny(target, "*[") {
		if !l.opts.IgnoreRemote {
			l.fail(at, errRemote)
		}
		return true
	}
	path, found := l.resource(target, directory)
	if found && !isFile(path) {
		at := location{[]string{path}, "application"}
		l.loadBase(at, at.base, "")
		l.loadProfiles(at)
		return true
	}
	if *files = append(*files, imported{target, extension}); found {
		l.loadFile(path, extension, "")
	}
	return found
}

// resource finds what a Spring location names. A bare relative path starts at
// directory, and a file: one at the working directory.
func (c *config) resource(name, directory string) (path string, found bool) {
	var candidates []string
	if rest, ok := strings.CutPrefix(name, "classpath:"); ok {
		for _, root := range slices.Backward(c.classpath) {
			candidates = append(candidates, filepath.Join(root, rest))
		}
	} else if rest, ok := strings.CutPrefix(name, "file:"); ok || filepath.IsAbs(name) {
		candidates = []string{filepath.Clean(rest)}
	} else {
		candidates = []string{filepath.Join(directory, name)}
	}
	for _, path := range candidates {
		if _, err := os.Stat(path); !errors.Is(err, fs.ErrNotExist) {
			return path, true
		}
	}
	return "", false
}

// loadTree reads a directory in which each file is a key, as Kubernetes mounts a secret.
func (l *loader) loadTree(root string) (found bool) {
	d := document{}
	var walk func(directory, prefix string, depth int)
	walk = func(directory, prefix string, depth int) {
		for _, name := range l.names(directory) {
			switch path := filepath.Join(directory, name); {
			case strings.HasPrefix(name, "..") || depth > 10:
			case isFile(path):
				data, err := readFile(path)
				l.fail(entry{source: path}, err)
				text := string(data)
				if strings.Count(text, "\n") == 1 { // Boot trims the line break of a single line
					text = strings.TrimSuffix(strings.TrimSuffix(text, "\n"), "\r")
				}
				d.add(entry{path, prefix + name, text})
			default:
				walk(path, prefix+name+".", depth+1)
			}
		}
	}
	walk(root, "", 0)
	l.files = append(l.files, d)
	_, err := os.Stat(root)
	return err == nil
}
