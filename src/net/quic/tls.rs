//! A host makes a certificate of its own each time, and a guest knows it by the fingerprint in the invite.

use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use quinn::crypto::rustls::QuicClientConfig;
use quinn::rustls::client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier};
use quinn::rustls::crypto::{self, WebPkiSupportedAlgorithms};
use quinn::rustls::pki_types::{CertificateDer, PrivatePkcs8KeyDer, ServerName, UnixTime};
use quinn::rustls::{self, CertificateError, DigitallySignedStruct, SignatureScheme};
use quinn::{AckFrequencyConfig, ClientConfig, ServerConfig, TransportConfig};
use ring::digest;

use super::congestion::FlooredCubic;

pub(super) const SERVER_NAME: &str = "redoubt";

/// Also how long a call rings.
const IDLE: Duration = Duration::from_secs(8);

/// With its certificate's fingerprint.
pub(super) fn server() -> Result<(ServerConfig, u128)> {
    let made = rcgen::generate_simple_self_signed([SERVER_NAME.to_owned()])?;
    let key = PrivatePkcs8KeyDer::from(made.signing_key.serialize_der());
    let mut config = ServerConfig::with_single_cert(vec![made.cert.der().clone()], key.into())?;
    let mut transport = transport()?;
    transport.max_concurrent_bidi_streams(1u8.into()).stream_receive_window(64_000u32.into());
    transport.congestion_controller_factory(Arc::new(FlooredCubic));
    config.transport_config(Arc::new(transport));
    Ok((config, fingerprint(made.cert.der())))
}

pub(super) fn client(fingerprint: u128) -> Result<ClientConfig> {
    #[allow(deprecated, reason = "the post-quantum provider needs more than a C compiler to build everywhere")]
    let provider = Arc::new(crypto::ring::default_provider());
    let pinned = Pinned { fingerprint, algorithms: provider.signature_verification_algorithms };
    let tls = rustls::ClientConfig::builder_with_provider(provider)
        .with_protocol_versions(&[&rustls::version::TLS13])?
        .dangerous()
        .with_custom_certificate_verifier(Arc::new(pinned))
        .with_no_client_auth();
    let mut config = ClientConfig::new(Arc::new(QuicClientConfig::try_from(tls)?));
    config.transport_config(Arc::new(transport()?));
    Ok(config)
}

/// No streams but the guest's one, and no datagrams: a stranger has nowhere to pile up bytes.
fn transport() -> Result<TransportConfig> {
    let mut config = TransportConfig::default();
    config.max_concurrent_bidi_streams(0u8.into()).max_concurrent_uni_streams(0u8.into());
    config.datagram_receive_buffer_size(None).mtu_discovery_config(None);
    config.max_idle_timeout(Some(IDLE.try_into()?)).keep_alive_interval(Some(IDLE / 4));
    // Frames are small and steady, so acknowledging each would be a third of all the traffic.
    let mut acknowledgements = AckFrequencyConfig::default();
    acknowledgements.ack_eliciting_threshold(2u8.into()).max_ack_delay(Some(Duration::from_millis(110)));
    config.ack_frequency_config(Some(acknowledgements));
    Ok(config)
}

fn fingerprint(certificate: &[u8]) -> u128 {
    let digest = digest::digest(&digest::SHA256, certificate);
    u128::from_be_bytes(*digest.as_ref().first_chunk().expect("a SHA-256 is 32 bytes"))
}

#[derive(Debug)]
struct Pinned {
    fingerprint: u128,
    algorithms: WebPkiSupportedAlgorithms,
}

impl ServerCertVerifier for Pinned {
    fn verify_server_cert(
        &self,
        certificate: &CertificateDer,
        _intermediates: &[CertificateDer],
        _name: &ServerName,
        _ocsp: &[u8],
        _now: UnixTime,
    ) -> Result<ServerCertVerified, rustls::Error> {
        let is_pinned = fingerprint(certificate) == self.fingerprint;
        is_pinned.then(ServerCertVerified::assertion).ok_or(CertificateError::UnknownIssuer.into())
    }

    fn verify_tls12_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer,
        signed: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        crypto::verify_tls12_signature(message, certificate, signed, &self.algorithms)
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer,
        signed: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        crypto::verify_tls13_signature(message, certificate, signed, &self.algorithms)
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        self.algorithms.supported_schemes()
    }
}
