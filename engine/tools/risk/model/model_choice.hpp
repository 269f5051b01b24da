// Which of the user's models, or of the built-in ones, each part of the traffic takes.
#pragma once

#include "engine/io/input_context.hpp"
#include "engine/tools/risk/model/model.hpp"
#include "engine/tools/risk/options.hpp"

namespace terracast::risk {

/// The models that one accident type of one aircraft takes. Each has the entry that it needs.
struct Models {
    const Model* rates;
    const Model* consequences;
    const Model* locations;
};

class ModelChoice {
public:
    /// Reads the models that the options name.
    ModelChoice(const RiskOptions& options, const io::InputContext& context);

    /// Chooses for a row of the traffic table with that index. Throws an InputError, whose text is
    /// meant to follow the row's number, if no model has an entry.
    Models choose(std::size_t table, const Aircraft& aircraft, Accident accident) const;

    const Model& rates_of(std::size_t table) const { return of_table(rates_, table); }

private:
    static const Model& of_table(const std::vector<Model>& models, std::size_t table) {
        return models[models.size() == 1 ? 0 : table];
    }

    const Model& locations_for(std::size_t table, Accident accident) const;

    std::size_t tables_;
    Warn warn_;
    std::vector<Model> rates_;
    std::vector<Model> consequences_;
    std::vector<Model> locations_;
};

}  // namespace terracast::risk
