package macos

import (
	"sync"

	"github.com/ebitengine/purego/objc"
)

// transientType asks clipboard managers to leave an item alone; see nspasteboard.org.
const transientType = "org.nspasteboard.TransientType"

// onPasteboard keeps to the main thread, because NSPasteboard is not safe on two at once.
func onPasteboard(do func(board ref)) {
	onMain(func() { do(class("NSPasteboard").send("generalPasteboard")) })
}

func (*native) changeCount() (count int) {
	onPasteboard(func(board ref) { count = ask[int](board, "changeCount") })
	return count
}

func (*native) pasteboardText() (text []uint16) {
	onPasteboard(func(board ref) { text = unitsOf(board.send("stringForType:", literal(plainText))) })
	return text
}

func (*native) pasteboardItems() (items []pasteboardItem) {
	onPasteboard(func(board ref) {
		for _, source := range itemsOf(board.send("pasteboardItems")) {
			var item pasteboardItem
			for _, uti := range itemsOf(source.send("types")) {
				if data := source.send("dataForType:", uti); data != 0 {
					item = append(item, flavour{stringOf(uti), bytesOf(data)})
				}
			}
			items = append(items, item)
		}
	})
	return items
}

func (*native) setPasteboard(items []pasteboardItem) (ok bool) {
	onPasteboard(func(board ref) {
		var objects []ref
		for _, item := range items {
			object := class("NSPasteboardItem").send("new").send("autorelease")
			for _, one := range item {
				object.send("setData:forType:", cf.CFDataCreate(0, one.data, len(one.data)).send("autorelease"), temporary(one.uti))
			}
			objects = append(objects, object)
		}
		board.send("clearContents")
		ok = len(objects) == 0 || ask[bool](board, "writeObjects:", newArray(objects).send("autorelease"))
	})
	return ok
}

// promise is the text on offer. It belongs to the main thread.
var promise struct {
	text    string
	fetched func()
}

// promiser is the pasteboard's owner, which is asked for the text when somebody pastes.
var promiser = sync.OnceValue(func() ref {
	owner, err := objc.RegisterClass("DeskhandPasteboardOwner", objc.GetClass("NSObject"), nil, nil, []objc.MethodDef{{
		Cmd: objc.RegisterName("pasteboard:provideDataForType:"),
		Fn: func(_ objc.ID, _ objc.SEL, board, uti objc.ID) {
			pooled(func() { ref(board).send("setString:forType:", temporary(promise.text), uti) })
			promise.fetched()
		},
	}})
	if err != nil {
		panic(err) // only a mistake in the lines above can cause it
	}
	return ref(owner).send("new")
})

func (*native) promiseText(text string) <-chan struct{} {
	fetched := make(chan struct{})
	onPasteboard(func(board ref) {
		promise.text, promise.fetched = text, sync.OnceFunc(func() { close(fetched) })
		board.send("prepareForNewContentsWithOptions:", nsPasteboardContentsCurrentHostOnly)
		board.send("addTypes:owner:", newArray([]ref{literal(transientType), literal(plainText)}).send("autorelease"), promiser())
		board.send("setData:forType:", class("NSData").send("data"), literal(transientType))
	})
	return fetched
}
