package bootconfig

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math/big"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
)

// maxFlatSize bounds the bytes of a file's dotted keys once its aliases are expanded.
const maxFlatSize = 16 << 20

// parseJSON reads SPRING_APPLICATION_JSON. It is written anew first, since YAML lacks some of JSON's escapes.
func parseJSON(variable, text string, boot version) ([]document, error) {
	var object map[string]any
	decoder := json.NewDecoder(strings.NewReader(text))
	if decoder.UseNumber(); decoder.Decode(&object) != nil && text != "" {
		return nil, errors.New("the value is not a JSON object")
	}
	data, err := json.Marshal(object)
	if err != nil {
		return nil, err
	}
	return (&flattener{file: variable, boot: boot, dropNulls: boot.major() < 4}).parse(data)
}

// parse flattens each document of a YAML file to dotted keys.
func (f *flattener) parse(data []byte) ([]document, error) {
	var documents []document
	for decoder := yaml.NewDecoder(bytes.NewReader(data)); ; {
		var root yaml.Node
		if err := decoder.Decode(&root); errors.Is(err, io.EOF) {
			return documents, nil
		} else if err != nil {
			return nil, explainYAML(err, data)
		}
		f.document = document{}
		if err := f.flatten("", root.Content[0], 0); err != nil {
			return nil, err
		}
		documents = append(documents, f.document)
	}
}

// yamlSlips are common causes of a syntax error, which the parser's message does not name.
var yamlSlips = []struct {
	sign  *regexp.Regexp
	cause string
}{
	{regexp.MustCompile(`: +@[\w.-]+@`), "the build replaces @…@ tokens: read the built file, or quote them"},
	{regexp.MustCompile(`(?m)^ *\t`), "a line is indented with a tab: use spaces"},
	{regexp.MustCompile(`\x{a0}`), "the file holds a no-break space: use a plain one"},
	{regexp.MustCompile("(?m)^```"), "the file holds a Markdown fence: remove it"},
}

func explainYAML(err error, data []byte) error {
	if strings.Contains(err.Error(), "unknown anchor") { // the message quotes what may be a password
		return errors.New("a value begins with * but names no anchor: quote it")
	}
	for _, slip := range yamlSlips {
		if slip.sign.Match(data) {
			return fmt.Errorf("%w (%s)", err, slip.cause)
		}
	}
	return err
}

var errTooLarge = errors.New("the file is too large once its aliases are expanded, or nests over 100 deep")

type flattener struct {
	document
	file      string
	boot      version
	dropNulls bool // a null leaves its key unset instead of empty
	size      int
}

func (f *flattener) flatten(key string, node *yaml.Node, depth int) error {
	if f.size += 32 + len(key); f.size > maxFlatSize || depth > 100 {
		return errTooLarge
	}
	switch node.Kind {
	case yaml.AliasNode:
		return f.flatten(key, node.Alias, depth+1)
	case yaml.MappingNode:
		pairs, err := f.pairs(node, depth)
		for _, pair := range pairs {
			if err == nil {
				err = f.flatten(strings.TrimPrefix(key+"."+pair[0].Value, "."), pair[1], depth+1)
			}
		}
		return err
	case yaml.SequenceNode:
		for i, item := range node.Content {
			if err := f.flatten(key+"["+strconv.Itoa(i)+"]", item, depth+1); err != nil {
				return err
			}
		}
		if len(node.Content) > 0 {
			return nil
		}
	}
	if !f.dropNulls || node.ShortTag() != "!!null" {
		f.add(entry{f.file + ":" + strconv.Itoa(node.Line), key, scalarText(node, f.boot)})
	}
	return nil
}

// pairs returns a mapping's keys and values, with those of << that it does not have itself.
func (f *flattener) pairs(node *yaml.Node, depth int) ([][2]*yaml.Node, error) {
	if f.size += 8 * (1 + len(node.Content)); f.size > maxFlatSize || depth > 100 {
		return nil, errTooLarge
	}
	var pairs [][2]*yaml.Node
	var merged []*yaml.Node
	has := map[string]bool{}
	for pair := range slices.Chunk(node.Content, 2) {
		switch {
		case pair[0].ShortTag() == "!!merge" && pair[1].Kind == yaml.SequenceNode:
			merged = append(merged, pair[1].Content...)
		case pair[0].ShortTag() == "!!merge":
			merged = append(merged, pair[1])
		case has[pair[0].Value]:
			return nil, fmt.Errorf("line %d: the key %q is repeated", pair[0].Line, pair[0].Value)
		default:
			pairs, has[pair[0].Value] = append(pairs, [2]*yaml.Node(pair)), true
		}
	}
	for _, other := range merged {
		if other.Kind == yaml.AliasNode {
			other = other.Alias
		}
		if other.Kind != yaml.MappingNode {
			return nil, fmt.Errorf("line %d: << needs a mapping", other.Line)
		}
		inherited, err := f.pairs(other, depth+1)
		if err != nil {
			return nil, err
		}
		for _, pair := range inherited {
			if !has[pair[0].Value] {
				pairs, has[pair[0].Value] = append(pairs, pair), true
			}
		}
	}
	return pairs, nil
}

// Boot's parser types a plain scalar by YAML 1.1 before it becomes text again,
// passwords included: 0123 is 83, and 1.10 is 1.1.
var (
	yamlNull        = regexp.MustCompile(`^(~|null|Null|NULL)$`)
	yamlTrue        = regexp.MustCompile(`^(yes|Yes|YES|true|True|TRUE|on|On|ON)$`)
	yamlFalse       = regexp.MustCompile(`^(no|No|NO|false|False|FALSE|off|Off|OFF)$`)
	yamlInt         = regexp.MustCompile(`^[-+]?(0b[01_]+|0[0-7_]*|[1-9][\d_]*|0x[\da-fA-F_]+)$`)
	yamlSexagesimal = regexp.MustCompile(`^([-+]?)([1-9][\d_]*(:[0-5]?\d)+)$`)
	yamlDigits      = regexp.MustCompile(`^[-+]?\d[\d_]*$`) // such as 089, which older parsers take for a float
	yamlFloat       = regexp.MustCompile(`^[-+]?(\d[\d_]*\.[\d_]*([eE][-+]?\d+)?|\d[\d_]*[eE][-+]?\d+|\.[\d_]+([eE][-+]?\d+)?)$`)
)

func scalarText(node *yaml.Node, boot version) string {
	text := node.Value
	digits := strings.ReplaceAll(text, "_", "")
	switch {
	case node.Style != 0 || len(text) > 1024: // quoted, tagged or a block
	case yamlNull.MatchString(text):
		return ""
	case yamlTrue.MatchString(text):
		return "true"
	case yamlFalse.MatchString(text):
		return "false"
	case yamlInt.MatchString(text):
		if n, ok := new(big.Int).SetString(digits, 0); ok {
			return n.String()
		}
	case yamlSexagesimal.MatchString(text):
		var n int32
		for part := range strings.SplitSeq(strings.TrimLeft(digits, "+-"), ":") {
			value, _ := strconv.ParseInt(part, 10, 32)
			n = n*60 + int32(value)
		}
		if text[0] == '-' {
			n = -n
		}
		return strconv.Itoa(int(n))
	case yamlFloat.MatchString(text), boot < 2_07_00 && yamlDigits.MatchString(text):
		if f, err := strconv.ParseFloat(digits, 64); err == nil {
			return javaDouble(f)
		}
	}
	return text
}

// javaDouble is Java's Double.toString.
func javaDouble(f float64) string {
	text, exponent := strconv.FormatFloat(f, 'f', -1, 64), ""
	if size := max(f, -f); size >= 1e7 || size < 1e-3 && size > 0 {
		text, exponent, _ = strings.Cut(strconv.FormatFloat(f, 'e', -1, 64), "e")
		n, _ := strconv.Atoi(exponent)
		exponent = "E" + strconv.Itoa(n)
	}
	if !strings.Contains(text, ".") {
		text += ".0"
	}
	return text + exponent
}
