// All that a C++ program includes: a struct of options and a function for each tool.
// A tool throws InputError, Cancelled, or another std::exception, and then leaves no output.
#pragma once

#include "engine/flow/flow.hpp"
#include "engine/flow/flow_calibrate.hpp"
#include "engine/flow/flow_ensemble.hpp"
#include "engine/risk/individual_risk.hpp"
#include "engine/risk/risk_contours.hpp"
#include "engine/risk/societal_risk.hpp"
#include "engine/solar/horizon.hpp"
#include "engine/solar/irradiance.hpp"
#include "engine/solar/irradiation.hpp"
#include "engine/solar/shadow.hpp"
#include "engine/solar/sky_view.hpp"
#include "engine/solar/slope_aspect.hpp"
#include "engine/solar/spectrum.hpp"
#include "engine/version.hpp"
#include "engine/viewshed/cumulative_viewshed.hpp"
#include "engine/viewshed/intervisibility.hpp"
#include "engine/viewshed/prepared_dem.hpp"
#include "engine/viewshed/site_observers.hpp"
#include "engine/viewshed/total_viewshed.hpp"
#include "engine/viewshed/viewshed.hpp"
