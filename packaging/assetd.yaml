# The configuration of assetd.service. `man 5 assetd.yaml` lists every setting.
profile: hytale

# With the base game at hand, list it under `packs` and remove this.
partial: true
mods: [/srv/assetd/mods]

state: /var/lib/assetd
listen:
  - unix:/run/assetd/assetd.sock
  - tcp:127.0.0.1:7379
  - http:127.0.0.1:7380
