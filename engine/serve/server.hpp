// `terracast serve`, which runs tools for another program, such as the QGIS plugin. docs/serve.md
// has the protocol.
#pragma once

namespace terracast::serve {

/// Answers the requests on standard input, one after another, until it closes.
void answer_requests();

}  // namespace terracast::serve
