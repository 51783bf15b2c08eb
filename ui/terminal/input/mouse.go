package input

import tea "github.com/charmbracelet/bubbletea"

// decodeOldMouse reads the three raw bytes that terminals without SGR mouse reports send.
func decodeOldMouse(b []byte) (msg tea.Msg, size int) {
	const length, offset = 6, 32
	if len(b) < length {
		return nil, 0
	}
	return mouse(int(b[3]-offset), int(b[4]-offset), int(b[5]-offset), false), length
}

// mouse builds an event from xterm's button code and a position counted from 1.
func mouse(code, x, y int, released bool) tea.MouseMsg {
	const (
		buttonBits, noButton      = 3, 3
		shiftBit, altBit, ctrlBit = 4, 8, 16
		motionBit, wheelBit       = 32, 64
		extraBit                  = 128
	)
	msg := tea.MouseMsg{X: x - 1, Y: y - 1, Shift: code&shiftBit != 0, Alt: code&altBit != 0, Ctrl: code&ctrlBit != 0}
	switch button := tea.MouseButton(code & buttonBits); {
	case code&extraBit != 0:
		msg.Button = tea.MouseButtonBackward + button
	case code&wheelBit != 0:
		msg.Button = tea.MouseButtonWheelUp + button
		return msg
	case button == noButton:
		released = true
	default:
		msg.Button = tea.MouseButtonLeft + button
	}
	if code&motionBit != 0 {
		msg.Action = tea.MouseActionMotion
	} else if released {
		msg.Action = tea.MouseActionRelease
	}
	return msg
}
