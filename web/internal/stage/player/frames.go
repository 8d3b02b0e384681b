package player

// LastFrame is past the end of any run, so a link to it shows the last frame.
const LastFrame = 99_999
