package main

import (
	"context"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"report/engine"
	"report/engine/console"
)

func evalCommand(term *terminal) *cobra.Command {
	var input inputFlags
	as := "table"
	command := &cobra.Command{
		Use:     "eval DOC EXPRESSION",
		Short:   "Print the value of an expression among a document's names",
		Example: "  report eval lecture.md 'tidy(m, conf.int = TRUE)'\n  report eval lecture.md pbc --as csv",
		Args:    arguments(2, 2),
		RunE: func(command *cobra.Command, args []string) error {
			defer input.disk.Close()
			term.outIsData = true
			report, err := input.report(command.Context(), term, args[0])
			if err != nil {
				return err
			}
			ctx, cancel := report.Options.Bounded(command.Context())
			defer cancel()
			value, warnings, err := report.Eval(ctx, args[1], report.Options)
			term.problems(warnings)
			if err != nil {
				return err
			}
			term.clearProgress()
			return printValue(ctx, term.out, value, as)
		},
	}
	input.addTo(command)
	addChoice(command, &as, "as", "how to print it", "table", "csv", "json")
	return command
}

func printValue(ctx context.Context, out io.Writer, value engine.Value, as string) error {
	switch as {
	case "csv":
		return console.CSV(out, value)
	case "json":
		return console.JSON(out, value)
	}
	text, err := console.PrintContext(ctx, value)
	if err != nil {
		return err
	}
	_, err = fmt.Fprintln(out, strings.TrimRight(text, "\n"))
	return err
}
