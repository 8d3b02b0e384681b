package golang

import (
	"cmp"
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/scanner"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/acklab/acklab/sim/internal/engine/program"
)

// reserved starts the names that a rewritten program has besides its own.
const reserved = "acklab_"

// given declares what every program has without importing it.
const given = `
func work(name, key string) error { return acklab_lab.Work(name, key) }
func accept(name string, queue ...string) (bool, error) { return acklab_lab.Accept(name, queue...) }
const errRefused = acklab_lab.Refused
var db acklab_lab.Database
var vars map[string]any
`

const signature = "func run(ctx context.Context, rdb *redis.Client, me string) error"

// maxMistakes is how many the Go compiler reports, too.
const maxMistakes = 10

// checked is a program with its types.
type checked struct {
	in       *interpreter
	files    *token.FileSet
	own      []*ast.File
	prelude  *ast.File // of what is given
	pkg      *types.Package
	info     *types.Info
	mistakes []program.Error
}

func (in *interpreter) check(sources []string) (*checked, error) {
	c := &checked{in: in, files: token.NewFileSet()}
	for _, step := range []func(){func() { c.parse(sources) }, guard{c}.checkText, c.checkTypes} {
		if step(); c.mistakes != nil {
			return nil, c.err()
		}
	}
	return c, nil
}

func (c *checked) parse(sources []string) {
	linesAbove := 0
	for _, source := range sources {
		source = strings.Repeat("\n", linesAbove) + source
		linesAbove = strings.Count(source, "\n")
		file, err := parser.ParseFile(c.files, "", source, parser.ParseComments|parser.SkipObjectResolution)
		// What follows the first mistake in syntax is mostly its echo.
		if list, ok := errors.AsType[scanner.ErrorList](err); ok {
			c.fail(file.FileStart+token.Pos(list[0].Pos.Offset), "%s", list[0].Msg)
		}
		c.own = append(c.own, file)
	}
}

func (c *checked) checkTypes() {
	c.prelude, _ = parser.ParseFile(c.files, "", fmt.Sprintf("package main; import acklab_lab %q\n%s", labPath, given), 0) // it has no mistake
	c.info = &types.Info{
		Types: map[ast.Expr]types.TypeAndValue{}, Defs: map[*ast.Ident]types.Object{}, Uses: map[*ast.Ident]types.Object{},
		Selections: map[*ast.SelectorExpr]*types.Selection{}, Instances: map[*ast.Ident]types.Instance{},
	}
	var found []types.Error
	config := types.Config{Importer: c.in, Error: func(err error) {
		if mistake, ok := errors.AsType[types.Error](err); ok && !strings.HasPrefix(mistake.Msg, "\t") {
			found = append(found, mistake)
		}
	}}
	c.pkg, _ = config.Check("main", c.files, append([]*ast.File{c.prelude}, c.own...), c.info)
	guard{c}.checkUses() // whose words come first, where both have something to say
	for _, mistake := range found {
		c.fail(mistake.Pos, "%s", c.explain(mistake.Msg))
	}
}

// explain adds to a message of the type checker's where it helps.
func (c *checked) explain(message string) string {
	if name, ok := strings.CutPrefix(message, "undefined: "); ok {
		for _, path := range c.in.imports() {
			if packageName(path) == name {
				return fmt.Sprintf("%s; add %q to the imports", message, path)
			}
		}
	}
	return message
}

func (c *checked) checkRun() {
	run, ok := c.pkg.Scope().Lookup("run").(*types.Func)
	if !ok {
		c.fail(c.own[0].Package, "the program needs `%s`", signature)
		return
	}
	typeOf := func(path, name string) types.Type { return c.in.packages[path].Scope().Lookup(name).Type() }
	tuple := func(list ...types.Type) *types.Tuple {
		var vars []*types.Var
		for _, t := range list {
			vars = append(vars, types.NewParam(token.NoPos, nil, "", t))
		}
		return types.NewTuple(vars...)
	}
	params := tuple(typeOf("context", "Context"), types.NewPointer(typeOf(redisPath, "Client")), types.Typ[types.String])
	if !types.Identical(run.Type(), types.NewSignatureType(nil, nil, nil, params, tuple(types.Universe.Lookup("error").Type()), false)) {
		c.fail(run.Pos(), "run must be `%s`", signature)
	}
}

func (c *checked) declarations() (all []ast.Decl) {
	for _, file := range c.own {
		all = append(all, file.Decls...)
	}
	return all
}

// isGiven reports whether an object is one that every program has.
func (c *checked) isGiven(object types.Object) bool {
	return object != nil && object.Pkg() == c.pkg && object.Pos() >= c.prelude.FileStart
}

func (c *checked) line(pos token.Pos) int { return c.files.PositionFor(pos, false).Line }

func (c *checked) fail(pos token.Pos, format string, args ...any) {
	at := c.files.PositionFor(pos, false)
	c.mistakes = append(c.mistakes, program.Error{Line: at.Line, Col: at.Column, Msg: fmt.Sprintf(format, args...)})
}

// err returns the first mistake of each line, from the top.
func (c *checked) err() error {
	slices.SortStableFunc(c.mistakes, func(a, b program.Error) int { return cmp.Compare(a.Line, b.Line) })
	all := slices.CompactFunc(c.mistakes, func(a, b program.Error) bool { return a.Line == b.Line })
	first := all[0]
	if len(all) > 1 {
		first.More = all[1:min(len(all), maxMistakes)]
	}
	return &first
}
