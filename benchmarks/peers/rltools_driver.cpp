// One training run of RLtools on its own Pendulum. rltools_peer.py defines the WORK_ macros from a workload's file.
// It takes a seed, and prints the time, the number of updates and the mean return as JSON.

// RLtools picks among overloads by the order of its headers. Without nn/operations_cpu_mux.h ahead of the models, the
// layers would not use BLAS.
#include <rl_tools/operations/cpu_mux.h>
#include <rl_tools/nn/optimizers/adam/instance/operations_generic.h>
#include <rl_tools/nn/operations_cpu_mux.h>
#include <rl_tools/nn/layers/sample_and_squash/operations_generic.h>
#include <rl_tools/nn/layers/standardize/operations_generic.h>
#include <rl_tools/rl/environments/pendulum/operations_cpu.h>
#include <rl_tools/nn_models/mlp_unconditional_stddev/operations_generic.h>
#include <rl_tools/nn_models/mlp/operations_generic.h>
#include <rl_tools/nn_models/sequential/operations_generic.h>
#include <rl_tools/nn/optimizers/adam/operations_generic.h>
#ifdef WORK_PPO
#include <rl_tools/rl/algorithms/ppo/loop/core/operations_generic.h>
#else
#include <rl_tools/rl/algorithms/sac/loop/core/operations_generic.h>
#endif
#include <rl_tools/rl/utils/evaluation/operations_generic.h>

#include <chrono>
#include <cstdio>
#include <memory>
#include <string>

namespace rlt = rl_tools;

using Device = rlt::devices::DEVICE_FACTORY<>;
using Index = Device::index_t;
using Rng = Device::SPEC::RANDOM::ENGINE<>;
using Types = rlt::numeric_types::Policy<float>;
using Pendulum = rlt::rl::environments::Pendulum<rlt::rl::environments::pendulum::Specification<float, Index>>;

constexpr Index EVALUATION_EPISODES = 100;

struct Adam : rlt::nn::optimizers::adam::DEFAULT_PARAMETERS_PYTORCH<Types> {
  static constexpr float ALPHA = WORK_LEARNING_RATE;
};

template <typename Defaults>
struct Common : Defaults {
  static constexpr Index STEP_LIMIT = WORK_ROUNDS;
  static constexpr Index N_ENVIRONMENTS = WORK_ENVS;
  static constexpr Index EPISODE_STEP_LIMIT = Pendulum::EPISODE_STEP_LIMIT;
  static constexpr Index ACTOR_HIDDEN_DIM = WORK_WIDTH;
  static constexpr Index CRITIC_HIDDEN_DIM = WORK_WIDTH;
  static constexpr Index ACTOR_NUM_LAYERS = WORK_HIDDEN_LAYERS + 1;
  static constexpr Index CRITIC_NUM_LAYERS = WORK_HIDDEN_LAYERS + 1;
  static constexpr auto ACTOR_ACTIVATION_FUNCTION = rlt::nn::activation_functions::WORK_ACTIVATION;
  static constexpr auto CRITIC_ACTIVATION_FUNCTION = rlt::nn::activation_functions::WORK_ACTIVATION;
};

#ifdef WORK_PPO
namespace algorithm = rlt::rl::algorithms::ppo;

struct Settings : Common<algorithm::loop::core::DefaultParameters<Types, Index, Pendulum>> {
  static constexpr Index ON_POLICY_RUNNER_STEPS_PER_ENV = WORK_STEPS_PER_ENV;
  static constexpr Index BATCH_SIZE = WORK_BATCH_SIZE;
  using OPTIMIZER_PARAMETERS = Adam;
  struct PPO_PARAMETERS : algorithm::DefaultParameters<Types, Index, BATCH_SIZE> {
    static constexpr float GAMMA = WORK_GAMMA;
    static constexpr float LAMBDA = WORK_LAMBDA;
    static constexpr float EPSILON_CLIP = WORK_CLIP_EPSILON;
    static constexpr float INITIAL_ACTION_STD = WORK_INITIAL_SCALE;
    static constexpr float ACTION_ENTROPY_COEFFICIENT = WORK_ENTROPY_WEIGHT;
    static constexpr Index N_EPOCHS = WORK_EPOCHS;
  };
};

// An optimizer's age starts at 1. This one takes a step for the actor and another for the critic.
template <typename State>
Index updates(Device& device, State& state) {
  return (rlt::get(device, state.actor_optimizer.age, 0) - 1) / 2;
}
#else
namespace algorithm = rlt::rl::algorithms::sac;

struct Settings : Common<algorithm::loop::core::DefaultParameters<Types, Index, Pendulum>> {
  static constexpr Index REPLAY_BUFFER_CAP = WORK_ROUNDS;
  static constexpr Index N_WARMUP_STEPS = WORK_WARMUP_STEPS;
  static constexpr Index N_WARMUP_STEPS_CRITIC = WORK_WARMUP_STEPS;
  static constexpr Index N_WARMUP_STEPS_ACTOR = WORK_WARMUP_STEPS;
  using ACTOR_OPTIMIZER_PARAMETERS = Adam;
  using CRITIC_OPTIMIZER_PARAMETERS = Adam;
  using ALPHA_OPTIMIZER_PARAMETERS = Adam;
  struct SAC_PARAMETERS : algorithm::DefaultParameters<Types, Index, Pendulum::ACTION_DIM> {
    static constexpr float GAMMA = WORK_GAMMA;
    static constexpr float CRITIC_POLYAK = 1 - WORK_TAU;
    static constexpr float ALPHA = WORK_TEMPERATURE;
    static constexpr Index ACTOR_BATCH_SIZE = WORK_BATCH_SIZE;
    static constexpr Index CRITIC_BATCH_SIZE = WORK_BATCH_SIZE;
  };
};

// An optimizer's age starts at 1.
template <typename State>
Index updates(Device& device, State& state) {
  return rlt::get(device, state.actor_critic.actor_optimizer.age, 0) - 1;
}
#endif

using Config = algorithm::loop::core::Config<Types, Index, Rng, Pendulum, Settings>;
using State = Config::State<Config>;

float meanReturn(Device& device, State& state) {
  namespace evaluation = rlt::rl::utils::evaluation;
  using Episodes = evaluation::Specification<Types, Index, Pendulum, EVALUATION_EPISODES, Pendulum::EPISODE_STEP_LIMIT>;
  using Actor = std::remove_reference_t<decltype(rlt::get_actor(state))>;
  Actor::CHANGE_BATCH_SIZE<Index, EVALUATION_EPISODES>::CHANGE_CAPABILITY<rlt::nn::capability::Forward<>> actor;
  rlt::malloc(device, actor);
  rlt::copy(device, device, rlt::get_actor(state), actor);
  Pendulum env;
  rlt::rl::environments::DummyUI ui;
  evaluation::Result<Episodes> result;
  rlt::evaluate(device, env, ui, actor, result, state.rng, rlt::Mode<rlt::mode::Evaluation<>>{});
  return result.returns_mean;
}

int main(int, char** arguments) {
  Device device;
  const auto state = std::make_unique<State>();
  rlt::malloc(device, *state);
  rlt::init(device, *state, std::stoul(arguments[1]));

  const auto start = std::chrono::steady_clock::now();
  for (Index round = 0; round < WORK_ROUNDS; round++) rlt::step(device, *state);
  const std::chrono::duration<double> seconds = std::chrono::steady_clock::now() - start;

  std::printf("{\"trainSeconds\": %f, \"updates\": %zu, \"returnMean\": %f}\n", seconds.count(),
              updates(device, *state), meanReturn(device, *state));
}
