package golang

import (
	_ "embed"
	"go/types"
	"maps"
	"path"
	"reflect"
	"slices"
	"strings"
	"sync"

	"github.com/goplus/ixgo"
	"github.com/goplus/reflectx"
	"golang.org/x/tools/go/ssa"
	"golang.org/x/tools/go/types/typeutil"
	"golang.org/x/tools/txtar"

	"github.com/acklab/acklab/sim/internal/engine/program/golang/lab"
)

var (
	labPath     = reflect.TypeFor[lab.Frame]().PkgPath()
	genericPath = labPath + "/generic"
)

//go:embed library.txtar
var genericSources string

// labNames are what a rewritten program calls.
var labNames = names{
	"Frame": reflect.TypeFor[lab.Frame](), "Sending": reflect.TypeFor[lab.Sending](),
	"Database": reflect.TypeFor[lab.Database](), "Tx": reflect.TypeFor[lab.Tx](), "Row": reflect.TypeFor[lab.Row](),
	"Enter": lab.Enter, "Leave": lab.Leave, "At": lab.At, "See": lab.See, "Turn": lab.Turn, "Select": lab.Select, "Keys": lab.Keys,
	"Fields": lab.Fields, "SpreadFields": lab.SpreadFields, "EntryFields": lab.EntryFields,
	"Refused": lab.Refused, "Work": lab.Work, "Accept": lab.Accept, "Vars": lab.Vars, "Println": lab.Println,
}

// directCalls spare the calls at each statement the cost of reflection.
var directCalls = map[string]ixgo.DirectCallAdapter{
	"At": func(c ixgo.DirectCallContext) {
		lab.At(ixgo.DirectCallArg[*lab.Frame](c, 0), ixgo.DirectCallArg[int](c, 1))
	},
	"See": func(c ixgo.DirectCallContext) {
		lab.See(ixgo.DirectCallArg[*lab.Frame](c, 0), ixgo.DirectCallArg[int](c, 1), ixgo.DirectCallArg[any](c, 2))
	},
}

// calledBack are the methods of a program's types that compiled code may call. Each takes a slot, of which a
// process has 512, so a type that embeds the client cannot have one for every method.
var calledBack = strings.Fields(`Error Unwrap Is As Timeout RedisError String GoString Format Len Less Swap Read Write IsZero
	MarshalJSON UnmarshalJSON MarshalText UnmarshalText MarshalBinary UnmarshalBinary ScanRedis Deadline Done Err Value
	Eval EvalRO EvalSha EvalShaRO ScriptExists ScriptLoad`)

func needsSlot(*ixgo.Context, *ssa.Program) func(reflect.Type, reflectx.Method) bool {
	return func(_ reflect.Type, method reflectx.Method) bool { return slices.Contains(calledBack, method.Name) }
}

// interpreter has the packages that programs may import. Hold lab.Interpreter to use it.
type interpreter struct {
	*ixgo.Context
	inPart     map[string]names
	packages   map[string]*types.Package
	methodSets typeutil.MethodSetCache
}

var theInterpreter = sync.OnceValue(func() *interpreter {
	in := &interpreter{inPart: inPart(), packages: map[string]*types.Package{}}
	for importPath, offered := range in.inPart {
		register(importPath, packageName(importPath), offered)
	}
	register(labPath, "lab", labNames)
	ixgo.RegisterDirectCalls(labPath, directCalls)
	for _, file := range txtar.Parse([]byte(strings.ReplaceAll(genericSources, "LAB", labPath))).Files {
		if patched, ok := strings.CutSuffix(file.Name, "@patch"); ok {
			ixgo.RegisterPatch(patched, file.Data)
		} else {
			ixgo.RegisterPackage(&ixgo.Package{Path: file.Name, Name: path.Base(file.Name), Source: string(file.Data)})
		}
	}
	in.Context = ixgo.NewContext(ixgo.SupportMultipleInterp | ixgo.DisableCustomBuiltin)
	in.MethodChecker = needsSlot
	in.SetPanic(func(*ixgo.PanicInfo) { lab.NotePanic() })
	for name, standIn := range standIns {
		in.RegisterExternal("(*"+redisPath+".PubSub)."+name, standIn)
	}
	for _, importPath := range append(in.imports(), labPath, genericPath) {
		loaded, err := in.Importer.Import(importPath)
		if err != nil {
			panic(err)
		}
		in.packages[importPath] = loaded
	}
	return in
})

// interpret is NewInterp, less what go-redis's thousands of methods would cost each program: 50 ms, and 30 MiB for as long as it is kept.
// A program borrows the method sets that earlier ones have worked out, and afterwards drops its table of other packages' functions.
func (in *interpreter) interpret(built *ssa.Package) (*ixgo.Interp, error) {
	own, shared := reflect.ValueOf(&built.Prog.MethodSets).Elem(), reflect.ValueOf(&in.methodSets).Elem()
	own.Set(shared)
	defer func() {
		shared.Set(own)
		own.SetZero()
		for _, imported := range built.Prog.AllPackages() {
			if imported.Func("init").Blocks == nil { // it is compiled, not interpreted
				*imported = ssa.Package{Prog: imported.Prog, Pkg: imported.Pkg}
			}
		}
	}()
	return in.NewInterp(built)
}

func packageName(importPath string) string {
	if importPath == redisPath {
		return "redis"
	}
	return path.Base(strings.TrimSuffix(importPath, "/v2"))
}

// imports are the paths that a program may import, in order.
func (in *interpreter) imports() []string {
	return slices.Sorted(slices.Values(slices.AppendSeq(slices.Clone(whole), maps.Keys(in.inPart))))
}

// Import is for the type checker. Unlike the interpreter's own importer, it never looks on the disk.
func (in *interpreter) Import(importPath string) (*types.Package, error) {
	if loaded := in.packages[importPath]; loaded != nil {
		return loaded, nil
	}
	return nil, ixgo.ErrNotFoundPackage
}
