package stageui

type frameKey struct{}
