// Time zones and the parsing of dates, which libc++ on a Mac lacks. Howard Hinnant's library, from
// which the standard took them, has them under the same names.
#pragma once

#ifdef TERRACAST_DATE_LIBRARY
#include <date/tz.h>
#endif

#include <chrono>

namespace terracast {

#ifdef TERRACAST_DATE_LIBRARY
namespace dates = ::date;
#else
namespace dates = std::chrono;
#endif

}  // namespace terracast
