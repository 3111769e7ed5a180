"""A throwaway CA, and one certificate from it that serves as a server's and as a client's."""

import datetime
import ipaddress

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec


def write_certificates(folder):
    """ca.crt, tls.crt and tls.key, as in a Kubernetes Secret."""
    folder.mkdir(parents=True, exist_ok=True)
    ca_key, key = (ec.generate_private_key(ec.SECP256R1()) for _ in range(2))
    names = x509.SubjectAlternativeName(
        [x509.DNSName("kitchenscale"), x509.IPAddress(ipaddress.ip_address("127.0.0.1"))]
    )
    issuer = x509.Name.from_rfc4514_string(f"CN=test CA {x509.random_serial_number()}")
    now, day = datetime.datetime.now(datetime.UTC), datetime.timedelta(days=1)
    for file, subject, own_key, extension in (
        ("ca.crt", issuer, ca_key, x509.BasicConstraints(ca=True, path_length=None)),
        ("tls.crt", x509.Name.from_rfc4514_string("CN=kitchenscale"), key, names),
    ):
        draft = x509.CertificateBuilder(
            issuer, subject, own_key.public_key(), x509.random_serial_number(), now - day, now + day
        )
        certificate = draft.add_extension(extension, critical=False).sign(ca_key, hashes.SHA256())
        (folder / file).write_bytes(certificate.public_bytes(serialization.Encoding.PEM))
    plain = serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
    (folder / "tls.key").write_bytes(key.private_bytes(*plain))
    return folder
