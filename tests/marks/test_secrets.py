import random
import string

import pytest

from sayso.language.secrets import is_machine_credential, looks_secret

HEX = "0123456789abcdef"


def made_up(length, letters=string.ascii_letters + string.digits):
    return "".join(random.Random(length).choices(letters, k=length))


IN_PLAIN_WORDS = """\
wifi: HomeNet / pw sunnyday
the padlock is 3141
The password to the router is quince
El pin de la tarjeta es el 4321
The guest wifi password is marmalade
wifi pw: Tulip-88x
Netflix password - Otter$pond
Mum's iPad passcode is 204816
The password for the NAS is now granite fox river
I changed the router password to Quince2031!
Log in with user admin and password h0tcr0ssbun
Admin login: root / s4ffr0n99
The alarm code is 7719
Code for the side gate: 3391#
Bike lock combination 5-2-9-1
Her card PIN is 8842
PIN 5190 for the library card
Key safe: 6604
b4dger77 is the wifi password
The passphrase is "we sail at dawn"
Das WLAN-Passwort lautet Sonnenblume
Das Passwort für den Router ist jetzt kaffee#42
Kennwort: Apfelbaum7
Der Türcode ist 4821
Die PIN der Girokarte ist 3306
La contraseña del wifi es girasol
La clave del banco es 773104
El código del portal es 2580
Contraseña de Netflix: luna.llena9
Le mot de passe du wifi est tournesol
Le digicode est 45A12
mdp wifi : Baguette75
Le code de la porte d'entrée est 1789B
The laptop's password is my dog's name plus 1234, so Rufus1234
Voicemail PIN's 0042
Staging basic auth is qa:letm3in
The Wi-Fi is Harbour-Guest, password seashells
Garage opens with code 9021
**Password:** pebble-dash-9
the password to dad's email is Spitfire
Zugangsdaten: anna / Winter2030
Mi PIN es 4455
Le code PIN de la carte est 0921
Safe combination is 12-34-56
New wifi password: oakleaf. Tell the kids.
El password del servidor es Tortuga_22
Passwort fürs Gäste-WLAN: willkommen
Backup codes for GitHub: 48213-99120, 55012-33871
The password is hunter2, don't share it
ssh passphrase = blue whale song
Computer password is Welcome1
the gate code changed to 8080
The key is under the flowerpot; the key safe code is 4417
"""
FOR_MACHINES = f"""\
DB_PASSWORD=walnut
user=app pass=Qu1etLake host=db
mysql -u root -pmarzipan orders
Cache is at redis://:ferret12@cache.internal:6379/0
amqp://svc:p%40ssw0rd@mq:5672
PGPASSWORD=larkspur psql -h db
curl -u deploy:0penSes4me https://ci.example.org
sshpass -p 'tin can' ssh pi@nas
redis-cli -h cache -a n1ghtjar ping
{{"user": "ops", "password": "lanternfish"}}
Server=db;User Id=sa;Pwd=Gr4vel!;
smtp_password: heronwing
hf_{made_up(34, string.ascii_letters)}
Use glpat-{made_up(20)} for the mirror
Authorization: Bearer {made_up(28)}
The deploy token is {made_up(40, HEX)}
API_KEY={made_up(24, HEX)}
The Heroku API key is 3f2b8c1e-9a4d-4e7b-8c21-5d6e7f8a9b0c
https://hooks.slack.com/services/T{made_up(8)}/B{made_up(9)}/{made_up(24)}
https://api.example.org/v1/x?access_token={made_up(22)}
aws_secret_access_key = {made_up(40)}
docker login -u bot -p Zx81spectrum registry.local
CI uses ghp_{made_up(36)}
AKIA{made_up(16, string.ascii_uppercase)}
export KEY=sk-ant-api03-{made_up(90)}
The api key is {made_up(32, HEX)}
Try {made_up(48)} for the dashboard
{"x" * 3000}sk_live_{made_up(24)}
Connect to postgres://app:winter99@db.example.org/main
-----BEGIN RSA {"PRIVATE"} KEY-----
password = "hunter2"
"""
NEITHER = f"""\
The password is Bo's responsibility
Wifi is 300Mbps
Phone country code is 0044
Le mot de passe est le même
The password is in 1Password
The wifi password is on the fridge
Passwords are hashed with argon2id
The password must be at least 12 characters
The password is rotated every 90 days
The password policy is strict
Our password manager is Bitwarden
Ask Priya for the staging password
The admin password was changed on Monday
I forgot my password again
Password reset emails go through SES
The password reset bug is AUTH-1234
Never commit a password to the repo
The password is the same as the old one
Password: see the vault
The minimum length of a password is 12
postgresql://USER:PASSWORD@HOST/db
postgres://user:<password>@localhost/app
DATABASE_URL=postgres://app:${{DB_PASS}}@db/app
Set API_KEY=your-api-key-here
export GITHUB_TOKEN=$(gh auth token)
password = os.environ["DB_PASSWORD"]
mysql -u root -p orders
ssh -p 2222 deploy@host
mkdir -p build/out
max_tokens=4096 in the client
The token refresh bug was fixed in {made_up(40, HEX)}
Secret scanning landed in commit {made_up(40, HEX)}
The cache key is {made_up(32, HEX)}
Pin numpy to 1.26
The LED is on pin 13
Error code 4040 means the queue is full
The zip code is 90210
Code review is at 1400 on Fridays
The door code is on the card in my wallet
The alarm code changes in 2031
Her bus pass is valid until 2032
The key is consistency
Das Passwort steht im Tresor
Das Passwort ist abgelaufen
Das WLAN-Passwort ist auf der Rückseite des Routers
La contraseña está en el cajón
La contraseña es demasiado corta
La clave es practicar cada día
El código postal es 28013
Le mot de passe est dans le coffre
Le mot de passe est expiré
Le code postal est 75011
OPENAI_API_KEY=sk-xxxxxxxxxxxxxxxxxxxxxxxx
Use hf_hub_download to fetch the weights
sk-learn-compatible-estimators are preferred
The password field is required
PASSWORD_MIN_LENGTH=12
Login is via Okta
The wifi is 5GHz only
The login page is at /auth/login2
Docker image sha256:{made_up(64, HEX)}
Password is case-sensitive
The password was emailed to Bob
Pass the --token flag to the CLI
Run with --password-stdin
The door code was changed on 12/03/2030
The code is 3000 lines long
Der Code ist in Python geschrieben
Tokens are in config/tokens.yaml
Reset the password for Tom when he is home
git@github.com:acme/api.git is the remote
The PIN is four digits
Boarding pass for BA2490 is in the app
Set the password to something memorable
The tenant key is 3f2b8c1e-9a4d-4e7b-8c21-5d6e7f8a9b0c
The plan is at https://docs.example.org/d/{made_up(44)}/edit
The token parser is in src/auth/RefreshTokenRotationService.java
Pay into GB29NWBK60161331926819
"""


def each_of(lines):
    return pytest.mark.parametrize("text", lines.splitlines(), ids=lambda text: text[:30])


@each_of(IN_PLAIN_WORDS)
def test_a_password_in_plain_words_is_secret(text):
    assert looks_secret(text)
    assert not is_machine_credential(text)


@each_of(FOR_MACHINES)
def test_machine_credentials(text):
    assert looks_secret(text)
    assert is_machine_credential(text)


@each_of(NEITHER)
def test_talk_placeholders_and_hashes_are_not_secret(text):
    assert not looks_secret(text)


def test_a_credential_is_found_at_the_end_of_a_long_note():
    assert looks_secret("İzmir has no password policy. " * 500 + "The door code is 4417")
