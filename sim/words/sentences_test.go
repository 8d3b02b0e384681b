package words

import (
	"errors"
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/acklab/acklab/sim/words/reason"
)

func TestAPartIsNeverSearchedForNames(t *testing.T) {
	if got := say("{a} and {b}", "b", 2, "a", "{b}"); got != "{b} and 2" {
		t.Errorf("got %q", got)
	}
}

func TestAReasonMatchesItselfAndItsCause(t *testing.T) {
	err := reason.BadAction.With("number", 2, "why", reason.NotStarted.With("actor", "a"))
	if !errors.Is(err, reason.BadAction) || !errors.Is(err, reason.NotStarted) || errors.Is(err, reason.HasCrashed) {
		t.Errorf("%v matches the wrong reasons", err)
	}
}

// inspectSim calls visit for each node of the source under sim, tests left out.
func inspectSim(t *testing.T, visit func(ast.Node, token.Position)) {
	t.Helper()
	files := token.NewFileSet()
	err := filepath.WalkDir("..", func(path string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go") {
			return err
		}
		file, err := parser.ParseFile(files, path, nil, parser.SkipObjectResolution)
		if err == nil {
			for node := range ast.Preorder(file) {
				visit(node, files.Position(node.Pos()))
			}
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}

func isName(e ast.Expr, name string) bool {
	ident, ok := e.(*ast.Ident)
	return ok && ident.Name == name
}

func literalText(e ast.Expr) (text string, ok bool) {
	lit, ok := e.(*ast.BasicLit)
	if !ok {
		return "", false
	}
	text, err := strconv.Unquote(lit.Value)
	return text, err == nil
}

// A part that is missing would panic only when its sentence is first said, which may be at a rare error.
func TestEverySentenceIsGivenJustItsParts(t *testing.T) {
	reasons := map[string]string{}
	inspectSim(t, func(node ast.Node, _ token.Position) {
		if spec, ok := node.(*ast.ValueSpec); ok && isName(spec.Type, "Reason") {
			reasons[spec.Names[0].Name], _ = literalText(spec.Values[0])
		}
	})
	checked := 0
	inspectSim(t, func(node ast.Node, at token.Position) {
		sentence, parts, ok := saying(node, reasons)
		if !ok {
			return
		}
		var want, got []string
		for _, match := range placeholder.FindAllStringSubmatch(sentence, -1) {
			want = append(want, match[1])
		}
		for i := 0; i < len(parts); i += 2 {
			name, _ := literalText(parts[i])
			got = append(got, name)
		}
		slices.Sort(want)
		slices.Sort(got)
		if checked++; !slices.Equal(slices.Compact(want), got) || len(parts)%2 != 0 {
			t.Errorf("%s: %q is given %q", at, sentence, got)
		}
	})
	if checked < 100 {
		t.Errorf("only %d sentences were found", checked)
	}
}

var placeholder = regexp.MustCompile(`\{(\w+)\}`)

// saying takes apart say("…", parts…), and reason.Name.With(parts…) or Say(parts…).
func saying(node ast.Node, reasons map[string]string) (sentence string, parts []ast.Expr, ok bool) {
	call, ok := node.(*ast.CallExpr)
	if !ok || call.Ellipsis.IsValid() {
		return "", nil, false
	}
	if isName(call.Fun, "say") {
		sentence, ok = literalText(call.Args[0])
		return sentence, call.Args[1:], ok
	}
	if method, ok := call.Fun.(*ast.SelectorExpr); ok {
		if constant, ok := method.X.(*ast.SelectorExpr); ok && isName(constant.X, "reason") {
			return reasons[constant.Sel.Name], call.Args, true
		}
	}
	return "", nil, false
}
