// The editor that platformtest drives: one window that is all text field, with the keys that the
// suite expects. It writes its text to EDITOR_FILE on every change.
import AppKit

let environment = ProcessInfo.processInfo.environment

final class Field: NSTextView {
    override func didChangeText() {
        super.didChangeText()
        try? string.write(toFile: environment["EDITOR_FILE"]!, atomically: true, encoding: .utf8)
    }

    override func keyDown(with event: NSEvent) {
        let shortcut = !event.modifierFlags.isDisjoint(with: [.control, .command])
        switch (shortcut, event.charactersIgnoringModifiers ?? "") {
        case (true, "a"): selectAll(nil)
        case (true, "v"): pasteAsPlainText(nil)
        case (true, "x"): cut(nil)
        case (false, "\u{F729}"): moveToBeginningOfLineAndModifySelection(nil) // Shift+Home
        case (false, "\u{F72B}"): moveToEndOfLine(nil) // End
        default: super.keyDown(with: event)
        }
    }
}

final class Window: NSWindow {
    // The suite clicks in the very corner, where a window would be dragged or resized.
    override func sendEvent(_ event: NSEvent) {
        if event.type == .leftMouseDown { contentView?.mouseDown(with: event) } else { super.sendEvent(event) }
    }
}

UserDefaults.standard.register(defaults: ["ApplePressAndHoldEnabled": false, "NSAutomaticPeriodSubstitutionEnabled": false])
let app = NSApplication.shared
app.setActivationPolicy(.regular)
app.appearance = NSAppearance(named: .aqua)

let frame = NSRect(x: 200, y: 200, width: 400, height: 300)
let window = Window(contentRect: frame, styleMask: [.titled, .closable, .miniaturizable, .resizable, .fullSizeContentView], backing: .buffered, defer: false)
window.title = environment["EDITOR_TITLE"]!
window.titleVisibility = .hidden
window.titlebarAppearsTransparent = true
window.isMovable = false
window.isReleasedWhenClosed = false
for kind in [NSWindow.ButtonType.closeButton, .miniaturizeButton, .zoomButton] {
    window.standardWindowButton(kind)?.alphaValue = 0.01
}

let field = Field(frame: frame)
field.isRichText = false
field.isVerticallyResizable = false
field.enabledTextCheckingTypes = 0
field.smartInsertDeleteEnabled = false
field.isAutomaticTextCompletionEnabled = false
field.font = .systemFont(ofSize: 14)
field.backgroundColor = .white
window.contentView = field
window.makeFirstResponder(field)
window.makeKeyAndOrderFront(nil)
app.run()
