package macos

import (
	"slices"
	"sync"
	"unicode/utf16"
	"unsafe"
)

// drop is CFRelease, which would crash on nil.
func drop(r ref) {
	if r != 0 {
		cf.CFRelease(r)
	}
}

func is(r ref, typeID func() uint) bool { return r != 0 && cf.CFGetTypeID(r) == typeID() }

// newString goes by UTF-16 both ways, since a string with a lone surrogate has no UTF-8.
func newString(units []uint16) ref { return cf.CFStringCreateWithCharacters(0, units, len(units)) }

func unitsOf(s ref) []uint16 {
	if !is(s, cf.CFStringGetTypeID) {
		return nil
	}
	units := make([]uint16, cf.CFStringGetLength(s))
	if len(units) > 0 {
		cf.CFStringGetCharacters(s, cfRange{0, len(units)}, units)
	}
	return units
}

func stringOf(s ref) string { return string(utf16.Decode(unitsOf(s))) }

// temporary gives a string that lasts as long as the present pool.
func temporary(s string) ref { return newString(utf16.Encode([]rune(s))).send("autorelease") }

var literals sync.Map

// literal is CFSTR: it gives a string that is never released, for the fixed names in the source.
func literal(s string) ref {
	known, ok := literals.Load(s)
	if !ok {
		made := newString(utf16.Encode([]rune(s)))
		if known, ok = literals.LoadOrStore(s, made); ok {
			drop(made)
		}
	}
	return known.(ref)
}

// numberOf gives 0 for what is neither a number nor a boolean.
func numberOf(r ref) (n float64) {
	if is(r, cf.CFNumberGetTypeID) {
		cf.CFNumberGetValue(r, kCFNumberFloat64Type, &n)
	} else if is(r, cf.CFBooleanGetTypeID) && cf.CFBooleanGetValue(r) {
		n = 1
	}
	return n
}

func newArray(items []ref) ref { return cf.CFArrayCreate(0, items, len(items), cf.TypeArrayCallBacks) }

// itemsOf gives what a CFArray or NSArray holds, without retaining it.
func itemsOf(array ref) []ref {
	if !is(array, cf.CFArrayGetTypeID) {
		return nil
	}
	items := make([]ref, cf.CFArrayGetCount(array))
	for i := range items {
		items[i] = cf.CFArrayGetValueAtIndex(array, i)
	}
	return items
}

func bytesOf(data ref) []byte {
	return slices.Clone(unsafe.Slice(cf.CFDataGetBytePtr(data), cf.CFDataGetLength(data)))
}
