// Keeps the engine working in a process made by fork(), as Python's multiprocessing does.
#pragma once

namespace terracast {

/// Whether this process is a fork of the one that loaded the engine. It then has none of the
/// threads that libraries had started.
bool is_forked_child();

}  // namespace terracast
