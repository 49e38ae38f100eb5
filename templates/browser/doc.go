// Package browser holds only tests: they open built pages and decks in Chromium, and a few in Firefox and WebKit.
//
// They need chromium on PATH, and REPORT_AXE naming axe-core's axe.min.js. Firefox needs geckodriver, and WebKit
// needs WebKitWebDriver and Xvfb. A test skips if what it needs is missing, and fails instead if
// REPORT_REQUIRE_TOOLS is 1.
package browser
