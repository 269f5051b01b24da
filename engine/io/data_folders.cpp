#include "engine/io/data_folders.hpp"

#include <cpl_conv.h>
#include <cpl_string.h>
#include <ogr_srs_api.h>
#include <proj.h>

#include <array>

#include "engine/io/files/paths.hpp"

namespace terracast::io {

namespace {

void set_proj_folders(const std::vector<std::string>& folders) {
    const CPLStringList list(folders);
    OSRSetPROJSearchPaths(list.List());
    // The engine's own contexts are copies of PROJ's default one.
    proj_context_set_search_paths(nullptr, list.size(), list.List());
}

/// A bundled libcurl looks for certificates where it was built. These are the places of Debian and
/// Arch, of Red Hat and of SUSE.
void use_system_certificates() {
    for (const char* const setting : {"CURL_CA_BUNDLE", "SSL_CERT_FILE"}) {
        if (CPLGetConfigOption(setting, nullptr) != nullptr) return;
    }
    for (const char* const file : {"/etc/ssl/certs/ca-certificates.crt",
                                   "/etc/pki/tls/certs/ca-bundle.crt", "/etc/ssl/ca-bundle.pem"}) {
        if (!exists(file)) continue;
        CPLSetConfigOption("CURL_CA_BUNDLE", file);
        proj_context_set_ca_bundle_path(nullptr, file);
        return;
    }
}

}  // namespace

std::string program_prefix() {
    std::array<char, 4096> program{};
    if (CPLGetExecPath(program.data(), program.size()) == FALSE) return {};
    return folder_of(folder_of(program.data()));
}

void use_bundled_data(const std::string& prefix) {
    const std::string data = prefix + "/share/terracast";
    if (prefix.empty() || !is_folder(data + "/proj")) return;
    // The user's own folder is where QGIS and `projsync` put the grids that they download.
    set_proj_folders({data + "/proj", proj_context_get_user_writable_directory(nullptr, FALSE)});
    CPLSetConfigOption("GDAL_DATA", (data + "/gdal").c_str());
    CPLSetConfigOption("GDAL_DRIVER_PATH", (prefix + "/lib/gdalplugins").c_str());
    use_system_certificates();
}

void add_grid_folders(const std::vector<std::string>& folders) {
    if (folders.empty()) return;
    std::vector<std::string> all = CPLStringList(OSRGetPROJSearchPaths());
    all.insert(all.end(), folders.begin(), folders.end());
    set_proj_folders(all);
}

}  // namespace terracast::io
