package stream_test

import (
	"errors"
	"fmt"
	"log"
	"os"

	"github.com/springsessiongo/spring-session-go/javaser/stream"
)

// Change one field of a Java object, and keep the rest as it is.
func Example() {
	data, err := os.ReadFile("testdata/record.ser") // record Point(int x, String label)
	if err != nil {
		log.Fatal(err)
	}
	tree, err := stream.Parse(data)
	if err != nil {
		log.Fatal(err)
	}
	point, _ := tree.Contents[0].(*stream.Object)
	x, typeCode := point.Field("x")
	if typeCode != 'I' {
		log.Fatal("no int field x")
	}
	fmt.Println("x was", x.Primitive(typeCode))

	x.Bits = 255
	edited, err := stream.Encode(tree)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("% x\n", edited[len(edited)-8:])
	// Output:
	// x was 3
	// 00 00 00 ff 74 00 01 70
}

func ExampleView() {
	data, err := os.ReadFile("testdata/login.ser") // a SecurityContextImpl
	if err != nil {
		log.Fatal(err)
	}
	var name string
	err = stream.View(data, func(s *stream.Stream) error {
		node, err := s.Root()
		if err != nil {
			return err
		}
		for _, field := range []string{"authentication", "principal", "username"} {
			object, _ := node.(*stream.Object)
			value, _ := object.Field(field)
			if value == nil {
				return fmt.Errorf("no field %s", field)
			}
			node = value.Node
		}
		username, ok := node.(*stream.String)
		if !ok {
			return errors.New("the name is not a string")
		}
		name = username.Text() // a text may be kept; a node may not
		return nil
	})
	fmt.Println(name, err)
	// Output: alice <nil>
}

func ExampleLimits() {
	_, err := stream.Limits{MaxSize: 8}.Parse([]byte("\xAC\xED\x00\x05\x74\x00\x05hello"))
	fmt.Println(errors.Is(err, stream.ErrLimit), err)
	// Output: true stream: at byte 8: the stream is larger than the limit
}
