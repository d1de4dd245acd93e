# For baton run, with only a chat API. No agent writes a file: the last stage's report is the result, in artifacts/result.md.
# Replace MODEL with a model that takes pictures, or remove images. The key is the secret OPENAI_API_KEY.
profiles:
  reader: {backend: chat, provider: openai, model: MODEL, images: true}
planner: {profile: reader}
worker: {profile: reader}
reviewer: {profile: reader}
