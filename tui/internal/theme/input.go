package theme

import "charm.land/bubbles/v2/textinput"

// Input returns a focused one-line text field with no prompt. Its cursor does
// not blink, which would need ticks, and ctrl+v is off: it would read the
// clipboard of the machine that runs the explorer, perhaps for a visitor.
func Input() textinput.Model {
	input := textinput.New()
	input.Prompt = ""
	input.CharLimit = 4096
	input.KeyMap.Paste.SetEnabled(false)
	input.SetStyles(textinput.Styles{})
	input.Focus()
	return input
}
