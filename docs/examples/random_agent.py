"""A random agent in Gymnasium."""

import gymnasium

env = gymnasium.make("phasewalk_gym:Phasewalk-v0", benchmark="gcd", time_limit=30)
env.action_space.seed(1)

for episode in range(3):
    observation, info = env.reset()
    total, done = 0.0, False
    while not done:
        observation, reward, terminated, truncated, info = env.step(env.action_space.sample())
        total += float(reward)
        done = terminated or truncated
    print(f"episode {episode}: {observation[51]} instructions, reward {total:.3f}")
env.close()
