package jdk

import (
	"crypto/sha1" //nolint:gosec // Java's definition of a serialVersionUID
	"encoding/binary"
	"strings"

	"github.com/springsessiongo/spring-session-go/internal/view"
	"github.com/springsessiongo/spring-session-go/javaser/stream"
)

// The descriptors of the JDK's classes, for writing. They are shared by all
// streams and never changed. Reading goes by a stream's own descriptors.

const (
	plain    = stream.FlagSerializable
	custom   = stream.FlagSerializable | stream.FlagWriteObject
	external = stream.FlagExternalizable | stream.FlagBlockData
	enumFlag = stream.FlagSerializable | stream.FlagEnum

	collections = "java.util.Collections$"
	concurrent  = "java.util.concurrent."

	anObject     = "Ljava/lang/Object; "
	aString      = "Ljava/lang/String; "
	aCollection  = "Ljava/util/Collection; "
	aMap         = "Ljava/util/Map; "
	objectName   = "java.lang.Object"
	classObjName = "java.lang.Class"
)

// Both are complete once the package is initialised.
var (
	descriptors = map[string]*stream.Class{}
	signatures  = map[string]*stream.String{}
)

// describe takes each field as its signature, a space and its name.
func describe(name string, uid int64, flags stream.Flags, super *stream.Class, fields ...string) *stream.Class {
	c := &stream.Class{Name: name, UID: uid, Flags: flags, Super: super}
	for _, text := range fields {
		signature, name, _ := strings.Cut(text, " ")
		field := stream.Field{Name: name, Type: signature[0]}
		if len(signature) > 1 {
			if signatures[signature] == nil {
				signatures[signature], _ = stream.NewString(signature)
			}
			field.Signature = signatures[signature]
		}
		c.Fields = append(c.Fields, field)
	}
	descriptors[name] = c
	return c
}

// arrayUID is the serialVersionUID of an array of a public type. Java never compares it.
func arrayUID(name string) int64 {
	const modifiers = "\x00\x00\x04\x11"
	sum := sha1.Sum(append(binary.BigEndian.AppendUint16(nil, uint16(len(name))), name+modifiers...)) //nolint:gosec // see the import
	return int64(binary.LittleEndian.Uint64(sum[:]))
}

func describeArray(name string) *stream.Class { return describe(name, arrayUID(name), plain, nil) }

var (
	_             = describe(view.StringClass, -6849794470754667710, plain, nil)
	enumClass     = describe("java.lang.Enum", 0, enumFlag, nil)
	_             = describe("java.time.DayOfWeek", 0, enumFlag, enumClass)
	_             = describe("java.time.Month", 0, enumFlag, enumClass)
	numberClass   = describe("java.lang.Number", -8742448824652078965, plain, nil)
	byteArray     = describeArray(view.BytesClass)
	charArray     = describeArray("[C")
	objectArray   = describeArray("[Ljava.lang.Object;")
	enumArray     = describeArray("[Ljava.lang.Enum;")
	stringBuilder = describe("java.lang.StringBuilder", 4383685877147921099, custom, nil)
	stringBuffer  = describe("java.lang.StringBuffer", 3388685877147921107, custom, nil, "I count", "Z shared", "[C value")
	bigInteger    = describe("java.math.BigInteger", -8287574255936472291, custom, numberClass,
		"I bitCount", "I bitLength", "I firstNonzeroByteNum", "I lowestSetBit", "I signum", "[B magnitude")
	bigDecimal = describe("java.math.BigDecimal", 6108874887143696463, custom, numberClass, "I scale", "Ljava/math/BigInteger; intVal")
	uuid       = describe("java.util.UUID", -4856846361193249489, plain, nil, "J leastSigBits", "J mostSigBits")
	date       = describe("java.util.Date", 7523967970034938905, custom, nil)
	timestamp  = describe("java.sql.Timestamp", 2745179027874758501, plain, date, "I nanos")
	sqlDate    = describe("java.sql.Date", 1511598038487230103, plain, date)
	sqlTime    = describe("java.sql.Time", 8397324403548013681, plain, date)
	timeSer    = describe("java.time.Ser", -7683839454370182990, external, nil)
	locale     = describe("java.util.Locale", 9149081749638150636, custom, nil,
		"I hashcode", aString+"country", aString+"extensions", aString+"language", aString+"script", aString+"variant")
	urlClass = describe("java.net.URL", -7627629688361524110, custom, nil,
		"I hashCode", "I port", aString+"authority", aString+"file", aString+"host", aString+"protocol", aString+"ref")
	uriClass = describe("java.net.URI", -6052424284110960213, custom, nil, aString+"string")

	atomicInteger   = describe(concurrent+"atomic.AtomicInteger", 6214790243416807050, plain, numberClass, "I value")
	atomicLong      = describe(concurrent+"atomic.AtomicLong", 1927816293512124184, plain, numberClass, "J value")
	atomicBoolean   = describe(concurrent+"atomic.AtomicBoolean", 4654671469794556979, plain, nil, "I value")
	atomicReference = describe(concurrent+"atomic.AtomicReference", -1848883965231344442, plain, nil, anObject+"value")

	arrayList       = describe("java.util.ArrayList", 8683452581122892189, custom, nil, "I size")
	linkedList      = describe("java.util.LinkedList", 876323262645176354, custom, nil)
	arrayDeque      = describe("java.util.ArrayDeque", 2340985798034038923, custom, nil)
	copyOnWriteList = describe(concurrent+"CopyOnWriteArrayList", 8673264195747942595, custom, nil)
	copyOnWriteSet  = describe(concurrent+"CopyOnWriteArraySet", 5457747651344034263, plain, nil, "Ljava/util/concurrent/CopyOnWriteArrayList; al")
	arraysList      = describe("java.util.Arrays$ArrayList", -2764017481108945198, plain, nil, "["+anObject+"a")
	vector          = describe("java.util.Vector", -2767605614048989439, custom, nil, "I capacityIncrement", "I elementCount", "["+anObject+"elementData")
	_               = describe("java.util.Stack", 1224463164541339165, plain, vector)
	hashSet         = describe("java.util.HashSet", -5024744406713321676, custom, nil)
	linkedHashSet   = describe("java.util.LinkedHashSet", -2851667679971038690, plain, hashSet)
	treeSet         = describe("java.util.TreeSet", -2479143000061671589, custom, nil)
	enumSet         = describe("java.util.EnumSet$SerializationProxy", 362491234563181265, plain, nil, "Ljava/lang/Class; elementType", "[Ljava/lang/Enum; elements")
	collSer         = describe("java.util.CollSer", 6309168927139932177, custom, nil, "I tag")

	hashMap       = describe("java.util.HashMap", 362498820763181265, custom, nil, "F loadFactor", "I threshold")
	linkedHashMap = describe("java.util.LinkedHashMap", 3801124242820219131, plain, hashMap, "Z accessOrder")
	treeMap       = describe("java.util.TreeMap", 919286545866124006, custom, nil, "Ljava/util/Comparator; comparator")
	hashtable     = describe("java.util.Hashtable", 1421746759512286392, custom, nil, "F loadFactor", "I threshold")
	properties    = describe("java.util.Properties", 4112578634029874840, plain, hashtable, "Ljava/util/Properties; defaults")
	enumMap       = describe("java.util.EnumMap", 458661240069192865, custom, nil, "Ljava/lang/Class; keyType")
	// Java ignores the fields that it writes for this class, so they are left out.
	concurrentMap  = describe(concurrent+"ConcurrentHashMap", 7249069246763182397, custom, nil)
	concurrentView = describe(concurrent+"ConcurrentHashMap$CollectionView", 7249069246763182397, plain, nil, "Ljava/util/concurrent/ConcurrentHashMap; map")
	keySetView     = describe(concurrent+"ConcurrentHashMap$KeySetView", 7249069246763182397, plain, concurrentView, anObject+"value")

	unmodifiableCollection   = describe(collections+"UnmodifiableCollection", 1820017752578914078, plain, nil, aCollection+"c")
	unmodifiableList         = describe(collections+"UnmodifiableList", -283967356065247728, plain, unmodifiableCollection, "Ljava/util/List; list")
	unmodifiableSet          = describe(collections+"UnmodifiableSet", -9215047833775013803, plain, unmodifiableCollection)
	unmodifiableSortedSet    = describe(collections+"UnmodifiableSortedSet", -4929149591599911165, plain, unmodifiableSet, "Ljava/util/SortedSet; ss")
	unmodifiableNavigableSet = describe(collections+"UnmodifiableNavigableSet", -6027448201786391929, plain, unmodifiableSortedSet, "Ljava/util/NavigableSet; ns")
	unmodifiableMap          = describe(collections+"UnmodifiableMap", -1034234728574286014, plain, nil, aMap+"m")
	unmodifiableSortedMap    = describe(collections+"UnmodifiableSortedMap", -8806743815996713206, plain, unmodifiableMap, "Ljava/util/SortedMap; sm")
	unmodifiableNavigableMap = describe(collections+"UnmodifiableNavigableMap", -4858195264774772197, plain, unmodifiableSortedMap, "Ljava/util/NavigableMap; nm")
	synchronizedCollection   = describe(collections+"SynchronizedCollection", 3053995032091335093, custom, nil, aCollection+"c", anObject+"mutex")
	synchronizedList         = describe(collections+"SynchronizedList", -7754090372962971524, plain, synchronizedCollection, "Ljava/util/List; list")
	synchronizedSet          = describe(collections+"SynchronizedSet", 487447009682186044, plain, synchronizedCollection)
	synchronizedMap          = describe(collections+"SynchronizedMap", 1978198479659022715, custom, nil, aMap+"m", anObject+"mutex")
	setFromMap               = describe(collections+"SetFromMap", 2454657854757543876, plain, nil, aMap+"m")
	emptyList                = describe(collections+"EmptyList", 8842843931221139166, plain, nil)
	emptySet                 = describe(collections+"EmptySet", 1582296315990362920, plain, nil)
	emptyMap                 = describe(collections+"EmptyMap", 6428348081105594320, plain, nil)
	singletonList            = describe(collections+"SingletonList", 3093736618740652951, plain, nil, anObject+"element")
	singletonSet             = describe(collections+"SingletonSet", 3193687207550431679, plain, nil, anObject+"element")
	singletonMap             = describe(collections+"SingletonMap", -6979724477215052911, plain, nil, anObject+"k", anObject+"v")
)

// A primitive is one of Java's eight primitive types.
type primitive struct {
	name string
	size int
	box  *stream.Class
}

// primitives is indexed by type code.
var primitives = [256]*primitive{
	'Z': {"boolean", 1, describe(view.BooleanClass, -3665804199014368530, plain, nil, "Z value")},
	'C': {"char", 2, describe(view.CharacterClass, 3786198910865385080, plain, nil, "C value")},
	'B': {"byte", 1, describe(view.ByteClass, -7183698231559129828, plain, numberClass, "B value")},
	'S': {"short", 2, describe(view.ShortClass, 7515723908773894738, plain, numberClass, "S value")},
	'I': {"int", 4, describe(view.IntegerClass, 1360826667806852920, plain, numberClass, "I value")},
	'J': {"long", 8, describe(view.LongClass, 4290774380558885855, plain, numberClass, "J value")},
	'F': {"float", 4, describe(view.FloatClass, -2671257302660747028, plain, numberClass, "F value")},
	'D': {"double", 8, describe(view.DoubleClass, -9172774392245257468, plain, numberClass, "D value")},
}

// primitiveCode returns the type code for a primitive's name, and otherwise 0.
func primitiveCode(name string) byte {
	switch name {
	case "boolean":
		return 'Z'
	case "char":
		return 'C'
	case "byte":
		return 'B'
	case "short":
		return 'S'
	case "int":
		return 'I'
	case "long":
		return 'J'
	case "float":
		return 'F'
	case "double":
		return 'D'
	}
	return 0
}

// boxCode is primitiveCode for the name of a box.
func boxCode(class string) byte {
	switch class {
	case view.BooleanClass:
		return 'Z'
	case view.CharacterClass:
		return 'C'
	case view.ByteClass:
		return 'B'
	case view.ShortClass:
		return 'S'
	case view.IntegerClass:
		return 'I'
	case view.LongClass:
		return 'J'
	case view.FloatClass:
		return 'F'
	case view.DoubleClass:
		return 'D'
	}
	return 0
}

// typeName turns a signature that has dots, or what follows an array's first
// bracket, into the form of [view.Slot.Class].
func typeName(signature string) string {
	switch {
	case len(signature) == 1 && primitives[signature[0]] != nil:
		return primitives[signature[0]].name
	case strings.HasPrefix(signature, "L"):
		return strings.TrimSuffix(signature[1:], ";")
	}
	return signature
}

func isArrayName(class string) bool { return strings.HasPrefix(class, "[") }
