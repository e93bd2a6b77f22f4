package report

import "driftscope/internal/render/tex"

// label makes a user's text safe. Mathematics between dollars stays so, as in a figure.
func (m Markup) label(s string) string {
	return m.either("{"+tex.LaTeX(s)+"}", tex.Markdown(s)) // without the braces, a leading [ or * would belong to the row before
}

func markdownText(s string) string { return tex.MarkdownText(s) }
