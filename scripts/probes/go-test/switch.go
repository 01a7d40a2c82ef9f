// Package trothswitch is what rewritten Go calls. troth adds it to the copy of a module in which mutants run.
// lib/runners/shared/trial.ts describes what it reads and writes. It keeps to the library of Go 1.16,
// and to the language of Go 1.0, since the `go` line of the user's module decides that.
package trothswitch

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
)

type event map[string]interface{}

var (
	plan = struct {
		Mutant int
		Limit  int64
		Limits map[string]int64
		Events string
		Own    string
		Since  int64
	}{Mutant: -1}
	events = openEvents()
	lock   sync.Mutex
	mark   = os.Getenv("TROTH_MARK")
	known  = map[int]bool{}
	steps  int64
	// That of the test which was last entered, if it has one of its own.
	ownLimit int64
)

func openEvents() *os.File {
	text, _ := os.ReadFile(os.Getenv("TROTH_TRIAL"))
	json.Unmarshal(text, &plan)
	file, _ := os.OpenFile(plan.Events, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0600)
	return file
}

func write(fields event) {
	lock.Lock()
	defer lock.Unlock()
	fields["mark"] = mark
	line, _ := json.Marshal(fields)
	events.Write(append(line, '\n'))
}

// Step ends the process if a mutant loops. A panic would not do, since code may recover from it and go on.
func Step() {
	count := atomic.AddInt64(&steps, 1)
	own := atomic.LoadInt64(&ownLimit)
	if (own > 0 && count > own) || (plan.Limit > 0 && count > plan.Limit) {
		write(event{"looped": true})
		os.Exit(3)
	}
	if plan.Mutant == 0 && count&(count-1) == 0 {
		write(event{"steps": count})
	}
}

func note(number int) {
	lock.Lock()
	isKnown := known[number]
	if !isKnown {
		known[number] = true
	}
	lock.Unlock()
	if !isKnown {
		write(event{"reached": []int{number}})
	}
}

// Reach stands where some mutants would take effect.
func Reach(numbers ...int) bool {
	Step()
	if plan.Mutant == 0 {
		for _, number := range numbers {
			note(number)
		}
	}
	return true
}

// Is tells whether a mutant is on.
func Is(number int) bool {
	if plan.Mutant == number {
		note(number)
	}
	return plan.Mutant == number
}

// On is Reach and Is in one place.
func On(number int) bool {
	return Reach(number) && Is(number)
}

// Enter starts every test function.
func Enter(name string) {
	lock.Lock()
	mark, known = name, map[int]bool{}
	lock.Unlock()
	os.Setenv("TROTH_MARK", name)
	atomic.StoreInt64(&steps, 0)
	atomic.StoreInt64(&ownLimit, plan.Limits[name])
	if plan.Mutant == 0 {
		write(event{})
	}
}

// Check stands before each check.
func Check(at string) {
	if plan.Mutant != 0 {
		return
	}
	own, _ := frameAt(2)
	caller, line := frameAt(3)
	lock.Lock()
	lastChecks[own] = at
	around := lastChecks[caller]
	lock.Unlock()
	fields := event{"checks": 1, "at": at}
	var first, last int
	fmt.Sscanf(around[strings.LastIndex(around, ":")+1:], "%d-%d", &first, &last)
	if first <= line && line <= last {
		fields["within"] = around
	}
	write(fields)
}

// By function, the place of the last check that it began.
var lastChecks = map[string]string{}

func frameAt(depth int) (function string, line int) {
	callers := make([]uintptr, 1)
	runtime.Callers(depth+1, callers)
	frame, _ := runtime.CallersFrames(callers).Next()
	return frame.Function, frame.Line
}

// Own stands around a path that is to be deleted or overwritten, and keeps a mutant from destroying the user's files.
func Own(path string) string {
	absolute, _ := filepath.Abs(path)
	real, err := filepath.EvalSymlinks(absolute)
	if plan.Mutant <= 0 || err != nil || strings.HasPrefix(real, plan.Own+string(filepath.Separator)) {
		return path
	}
	older := filepath.Walk(real, func(_ string, info fs.FileInfo, err error) error {
		if err == nil && info.Mode().IsRegular() && info.ModTime().UnixNano()/1e6 < plan.Since {
			return errors.New("troth does not let a mutant destroy " + real)
		}
		return nil
	})
	if older != nil {
		panic(older)
	}
	return path
}
